id: nomear-segmento

task:
  delega: propor um nome de uso interno a partir da definição técnica do filtro
  humano_decide: aprovar o nome e publicá-lo no dicionário de segmentos

versions:
  - id: v1
    nota: não declara o formato do nome
    prompt: |
      Dê um nome a este segmento de clientes: {{entrada}}

      Responda com "nome:" e "motivo:".
    deve_falhar: [formato_snake_case]

  - id: v2
    nota: pede snake_case, mas deixa o modelo estimar números no motivo
    prompt: |
      Dê um nome em snake_case a este segmento de clientes: {{entrada}}

      Responda com "nome:" e "motivo:", explicando por que o segmento importa.
    deve_falhar: [so_cita_entrada]

  - id: v3
    nota: declara a saída em duas linhas e limita o motivo ao filtro
    system: Você mantém o dicionário de segmentos de uma equipe de CRM.
    params: {temperature: 0}
    prompt: |
      Proponha o nome interno do segmento definido por este filtro:

      {{entrada}}

      O nome começa pelo comportamento e termina pela janela ou pelo limite, se houver.
      Use só números que estejam no filtro. Responda em exatamente duas linhas:

      nome: <snake_case, sem acentos, até 40 caracteres>
      motivo: <uma frase que ligue cada parte do nome a uma condição do filtro>

cases:
  - id: inativos_60d
    entrada: ultimo_login > 60 dias
  - id: carrinho_alto_valor
    entrada: carrinho_abandonado nas últimas 24 horas AND valor_carrinho >= 300
  - id: segunda_compra
    entrada: total_pedidos = 1 AND dias_desde_o_pedido BETWEEN 30 AND 45
  - id: vip_em_risco
    entrada: receita_12m > 2.500 AND emails_abertos_90d = 0
  - id: trial_sem_ativacao
    entrada: plano = 'trial' AND projetos_criados = 0 AND dias_de_conta >= 7

checks:
  - {nome: formato_snake_case, familia: codigo, campo: nome}
  - {nome: so_cita_entrada, familia: codigo}
  - {nome: sem_antitese, familia: codigo}
  - nome: justifica_a_escolha
    familia: juiz
    criterio: o motivo explica o nome pelas condições do filtro, sem supor nada que o filtro não diga

provenance:
  modelo: amostra # respostas escritas por um modelo como exemplo; troque pelo seu e grave
  data: 2027-01-04
  nao_decide: não substitui a aprovação do dicionário de segmentos
