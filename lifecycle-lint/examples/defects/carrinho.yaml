id: carrinho
name: Carrinho esquecido
status: active
owner: crm@example.com
audience:
  segment: clientes
  filters:
    - {field: ultimo_pedido, op: more_than_days, value: 30}
    - {field: carrinho, op: within_days, value: 2}
  suppression: [unsubscribed, bounced]
  estimated_size: 2100
entry: {trigger: event, event: cart.abandoned, reentry: true, reentry_cooldown_days: 14}
success_metric: pedidos_recuperados
steps:
  - {id: duas_horas, type: delay, hours: 2}
  - {id: lembrete, type: message, channel: email}
  - {id: um_dia, type: delay, days: 1}
  - {id: frete_gratis, type: message, channel: whatsapp, respects_quiet_hours: true}
exit:
  - {when: event, event: order.completed}
  - {when: timeout, after_days: 3}
