# Two blocks that measure different things, and are never summed.
version: 1

routing:
  - {question: "Que dados temos na base?", intent: exploracao, tools: [run_sql]}
  - {question: "Quais eventos existem?", intent: exploracao, tools: [run_sql]}
  - {question: "Quantos alunos ativos por plano?", intent: exploracao, tools: [run_sql]}
  - {question: "Compare o churn por canal de aquisição", intent: diagnostico, tools: [run_sql, rfm]}
  - {question: "Diagnostique por que mensais evadem", intent: diagnostico, tools: [run_sql, rfm]}
  - {question: "Qual o tamanho da coorte de afiliados?", intent: diagnostico, tools: [run_sql, cohort_size]}
  - {question: "Mostre o RFM dos inativos", intent: diagnostico, tools: [run_sql, rfm]}
  - {question: "Proponha uma régua para afiliados mensais", intent: proposta, tools: &all [run_sql, cohort_size, rfm, propose_journey]}
  # Markers of two intents: the wider one wins.
  - {question: "Compare churn por canal e proponha jornada para o pior", intent: proposta, tools: *all}
  - {question: "Que segmento trabalhar para reter melhor?", intent: proposta, tools: *all}

# Sessions run on the synthetic base. `expect` holds for every provider. Each script was
# written for this file, and is no recording of a model; `rounds` applies to it alone.
sessions:
  - id: exploracao_eventos
    question: Quais eventos existem?
    expect:
      mentions: [aula_assistida, exercicio_enviado, login, pagamento]
    script:
      calls:
        - {tool: run_sql, arguments: {query: "SELECT evento, count(*) AS n FROM eventos GROUP BY 1 ORDER BY 2 DESC"}}
      answer: Os eventos são aula_assistida, login, pagamento e exercicio_enviado.

  - id: diagnostico_canais
    question: Compare o churn por canal de aquisição
    expect:
      mentions: [afiliados, organico]
    script:
      calls:
        - {tool: run_sql, arguments: {query: "SELECT canal, count(*) AS n, avg(churned::INT) AS churn FROM customer_base GROUP BY 1 ORDER BY 3 DESC"}}
        - {tool: rfm, arguments: {segment: "canal = 'afiliados'"}}
      answer: O pior canal é afiliados, com 34% de churn. O melhor é organico, com 22%.

  - id: proposta_afiliados
    question: Que segmento a gente deveria estar trabalhando para reter melhor? Proponha uma jornada.
    expect:
      cohort: canal = 'afiliados' AND plano = 'mensal' AND aula_assistida_d7 < 2
    rounds: [[L007, L009], []]
    script:
      calls:
        - tool: run_sql
          arguments:
            query: >-
              SELECT canal, plano, aula_assistida_d7 < 2 AS menos_de_2_aulas, count(*) AS n, avg(churned::INT) AS churn
              FROM customer_base GROUP BY ALL ORDER BY churn DESC
        - {tool: cohort_size, arguments: {where: &planted "canal = 'afiliados' AND plano = 'mensal' AND aula_assistida_d7 < 2"}}
        - {tool: rfm, arguments: {segment: *planted}}
        - tool: propose_journey
          arguments:
            <<: &journey
              id: ativacao_afiliados_mensal
              name: Ativação de afiliados no plano mensal
              audience:
                segment: afiliados_mensal
                filters:
                  - {field: canal, op: equals, value: afiliados}
                  - {field: plano, op: equals, value: mensal}
                  - {field: aula_assistida_d7, op: lt, value: 2}
                  - {field: data_matricula, op: within_days, value: 14}
                suppression: [unsubscribed, bounced]
              entry: {trigger: segment, reentry: false}
              holdout: 0.1
              exit: [{when: event, event: aula_assistida}, {when: timeout, after_days: 14}]
            success_metric: taxa_abertura
            steps:
              - &email {id: proxima_aula, type: message, channel: email, template: proxima_aula}
              - &wait {id: espera, type: delay, days: 3}
              - &push {id: lembrete, type: message, channel: push, template: lembrete}
        - tool: propose_journey
          arguments:
            <<: *journey
            success_metric: retencao_d30
            steps: [*email, *wait, {<<: *push, respects_quiet_hours: true}]
      answer: Afiliados no plano mensal com menos de 2 aulas na primeira semana têm 44% de churn. A jornada tenta levá-los à próxima aula.
