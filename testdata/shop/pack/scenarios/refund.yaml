id: refund
asks: ['refund {order}']
inputs:
  order: {about: the order number, pattern: 'A-\d+'}
steps:
  - {id: refund, tool: refund, with: {order: $order}}
answer: \($refund)
