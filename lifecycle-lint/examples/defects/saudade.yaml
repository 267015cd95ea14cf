# Sound alone. Beside carrinho.yaml, one person can get both in one week.
id: saudade
name: Saudade do seu pedido
status: active
owner: crm@example.com
audience:
  segment: clientes
  filters:
    - {field: ultimo_pedido, op: more_than_days, value: 45}
    - {field: ultima_visita, op: within_days, value: 180}
  suppression: [unsubscribed, bounced]
  estimated_size: 9400
entry: {trigger: schedule, event: varredura_semanal, reentry: true, reentry_cooldown_days: 90}
holdout: 0.1
success_metric: recompra_em_30d
steps:
  - {id: safra_nova, type: message, channel: email}
  - {id: tres_dias, type: delay, days: 3}
  - id: visitou
    type: branch
    branches: {sim: [cupom], default: [historia]}
  - {id: cupom, type: message, channel: sms, respects_quiet_hours: true}
  - {id: historia, type: message, channel: email}
  - {id: dois_dias, type: delay, days: 2}
  - {id: ultimo_aviso, type: message, channel: email}
exit:
  - {when: event, event: order.completed}
  - {when: timeout, after_days: 10}
