# A sound journey: a window on the audience, a control group, a default arm and two exits.
id: boas_vindas
name: Boas-vindas ao clube do café
status: active
owner: crm@example.com
audience:
  segment: assinantes
  filters:
    - {field: assinatura, op: within_days, value: 14}
  suppression: [unsubscribed, bounced]
  estimated_size: 5200
entry: {trigger: event, event: subscription.created, reentry: false}
holdout: 0.1
success_metric: segunda_renovacao
steps:
  - {id: ola, type: message, channel: email, template: ola}
  - {id: ate_a_entrega, type: delay, days: 4}
  - id: avaliou
    type: branch
    branches: {sim: [receitas], default: [pede_nota]}
  - {id: receitas, type: message, channel: email, template: receitas}
  - {id: pede_nota, type: message, channel: push, template: nota, respects_quiet_hours: true}
  - {id: uma_semana, type: delay, days: 7}
  - {id: ajuste_da_moagem, type: message, channel: email, template: moagem}
exit:
  - {when: event, event: subscription.cancelled}
  - {when: timeout, after_days: 14}
