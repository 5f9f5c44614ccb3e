# silt run pipeline.yaml                          applies changes until it is stopped
# silt sql pipeline.yaml "SELECT * FROM orders"   reads a table
# silt status pipeline.yaml                       shows state, rows and lag
name: starter
storage: ./lake

# Without this section Silt runs a Kafka broker of its own, and prints the address to produce to.
# kafka:
#   bootstrap_servers: ${KAFKA:-localhost:9092}

sources:
  order_events:
    # A message: {"op": "c", "after": {"id": 1, "status": "new", "amount": 9.5}}
    kafka: {topic: shop.orders, format: debezium-json}
    schema: id BIGINT, status STRING, amount DECIMAL(10,2)

tables:
  orders:                 # each order as it is now
    apply_changes:
      from: order_events
      keys: [id]
  orders_history:         # every version of each order, from __START_AT to __END_AT
    apply_changes:
      from: order_events
      keys: [id]
      scd_type: 2
