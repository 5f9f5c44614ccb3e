name: shop
storage: ./lake
http: {port: 0}

sources:
  order_events:
    kafka: {topic: shop.orders, format: debezium-json}
    schema: id BIGINT, status STRING, amount DECIMAL(10,2)
  customer_events:
    kafka: {topic: shop.customers, format: debezium-json}

tables:
  orders:
    apply_changes: {from: order_events}
  customers:
    apply_changes: {from: customer_events, scd_type: 2, track_history: city}
