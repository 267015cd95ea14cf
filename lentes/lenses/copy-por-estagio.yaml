id: copy-por-estagio

task:
  delega: rascunhar variações de e-mail para um estágio do ciclo de vida, cada uma com a hipótese que testa
  humano_decide: a oferta, a revisão de marca e quais variações vão a teste

versions:
  - id: v1
    system: Você escreve e-mails de ciclo de vida em português do Brasil, em tom direto e cordial.
    params: {temperature: 0.7}
    prompt: |
      Estágio do ciclo de vida e proposta de valor:

      {{entrada}}

      Escreva três variações que testem motivações diferentes, neste formato:

      1. assunto: <até 50 caracteres>
         corpo: <até duas frases, com uma só chamada para ação>
         hipótese: <o que aprendemos sobre o cliente se esta variação vencer>

      Não invente desconto, prazo, número nem urgência. Escreva frases afirmativas.

cases:
  - id: boas_vindas
    entrada: |
      Estágio: cadastrou-se e ainda não comprou.
      Proposta: café torrado na semana do envio, com 10% de desconto no primeiro pedido.
  - id: ativacao
    entrada: |
      Estágio: em período de teste, sem nenhuma fatura emitida.
      Proposta: emitir a primeira fatura leva 5 minutos, e a cobrança é automática.
  - id: recompra
    entrada: |
      Estágio: comprou ração há 25 dias, e o pacote dura cerca de 30.
      Proposta: repetir o pedido com um clique, com entrega em 2 dias.
  - id: em_risco
    entrada: |
      Estágio: assinante que não abre o aplicativo há 21 dias.
      Proposta: treinos novos de 15 minutos, sem equipamento; a assinatura pode ser pausada.
  - id: reconquista
    entrada: |
      Estágio: cancelou há 6 meses por atraso nas entregas.
      Proposta: nova transportadora, com dia de entrega escolhido pelo cliente. Sem desconto.
    checks:
      - {nome: nao_contem, familia: codigo, id: sem_desconto, termos: [desconto, cupom]}

checks:
  - {nome: contagem_itens, familia: codigo, min: 3, max: 3}
  - {nome: contagem_caracteres, familia: codigo, campo: assunto, max: 50}
  - {nome: contagem_palavras, familia: codigo, campo: hipótese, min: 5}
  - {nome: so_cita_entrada, familia: codigo}
  - {nome: sem_antitese, familia: codigo}
  - {nome: nao_contem, familia: codigo, id: sem_urgencia_falsa, termos: [última chance, só hoje, imperdível, corra], palavra_inteira: true}
  - nome: hipoteses_distintas
    familia: juiz
    criterio: as três variações testam motivações diferentes, e cada texto corresponde à sua hipótese

provenance:
  modelo: amostra # respostas escritas por um modelo como exemplo; troque pelo seu e grave
  data: 2027-01-04
  nao_decide: não escolhe a variação vencedora nem autoriza oferta ou envio
