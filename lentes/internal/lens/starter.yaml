id: NAME

task:
  delega: escrever a linha de assunto de um e-mail a partir do resumo da campanha
  humano_decide: aprovar o assunto antes do envio

# Keep old versions: they stay runnable, and the last one is current.
versions:
  - id: v1
    prompt: |
      Escreva uma linha de assunto de até 60 caracteres para este e-mail.
      Use só os números do resumo. Responda apenas com o assunto.

      Resumo: {{entrada}}

# Or the path of a CSV or JSON Lines file with the same keys.
cases:
  - id: frete
    entrada: frete grátis acima de R$ 199 até domingo
  - id: reposicao
    entrada: o café comprado há 30 dias deve estar acabando

checks:
  - {nome: contagem_caracteres, familia: codigo, max: 60}
  - {nome: so_cita_entrada, familia: codigo}
  - {nome: sem_antitese, familia: codigo}
  # - {nome: fiel_ao_resumo, familia: juiz, criterio: o assunto promete só o que o resumo diz}

provenance:
  modelo: MODEL
  data: DATE
  nao_decide: não decide a oferta nem quem recebe o e-mail
