id: auditoria-tom

task:
  delega: apontar onde o registro muda entre as mensagens de um fluxo
  humano_decide: se a mudança é intencional, e como reescrever

versions:
  - id: v1
    system: Você revisa o tom de fluxos de CRM como quem recebe as mensagens em sequência.
    params: {temperature: 0}
    prompt: |
      Estas são as mensagens numeradas de um fluxo:

      {{entrada}}

      Compare cada uma com a anterior em formalidade, tratamento, urgência e calor.
      Aponte só as quebras que quem recebe notaria; mudar de assunto é normal.
      Responda neste formato, sem reescrever as mensagens:

      registro: <o tom predominante, em poucas palavras>
      veredito: <consistente ou quebra>
      - Entre <n> e <n>: <o que muda>, de "<trecho literal>" para "<trecho literal>".

      Escreva uma linha com hífen por quebra, e nenhuma se o veredito for consistente.

cases:
  - id: carrinho_vira_cobranca
    esperado: quebra
    entrada: |
      1. Oi! Guardamos seu carrinho, volte quando quiser.
      2. Ficou alguma dúvida? A gente ajuda por aqui.
      3. Prezado cliente, informamos que os itens serão removidos em 24 horas.
  - id: boas_vindas_consistente
    esperado: consistente
    entrada: |
      1. Que bom ter você aqui! Vamos escolher seu primeiro café?
      2. Separamos um guia rápido para você acertar a moagem.
      3. Conta pra gente: como ficou a primeira xícara?
  - id: urgencia_no_meio
    esperado: quebra
    entrada: |
      1. Sentimos sua falta. Seus treinos continuam salvos.
      2. CORRE!!! ÚLTIMA CHANCE DE VOLTAR COM 30% OFF!!!
      3. Sem pressa. Quando fizer sentido, estaremos aqui.
  - id: troca_de_tratamento
    esperado: quebra
    entrada: |
      1. O senhor pode consultar sua apólice na área do segurado.
      2. Lembramos que o senhor tem assistência 24 horas.
      3. E aí, bora renovar? Tá facinho pelo app.
  - id: cobranca_consistente
    esperado: consistente
    entrada: |
      1. Não conseguimos processar seu pagamento. Você pode atualizar o cartão na sua conta.
      2. Tentaremos de novo em 3 dias. Se precisar de ajuda, responda este e-mail.
      3. Sua assinatura foi pausada. Você pode reativá-la quando quiser.

checks:
  - {nome: igual, familia: codigo, campo: veredito, valor: "{{esperado}}"}
  - {nome: citacoes_literais, familia: codigo}
  - {nome: so_cita_entrada, familia: codigo}
  - {nome: sem_antitese, familia: codigo}
  - nome: localiza_a_quebra
    familia: juiz
    criterio: toda quebra de registro que existe é apontada entre as mensagens certas, e nenhuma é inventada

provenance:
  modelo: amostra # respostas escritas por um modelo como exemplo; troque pelo seu e grave
  data: 2027-01-04
  nao_decide: não aprova um fluxo para envio nem substitui o guia de voz da marca
