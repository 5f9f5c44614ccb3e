name: shop
storage: ./lake
sources:
  shop_db:
    database:
      url: ${DATABASE_URL:-postgresql://localhost:5432/shop}
      user: ${PGUSER:-postgres}
      password: ${PGPASSWORD:-}
replicate:
  shop_db:
    tables:
      public.customers: {scd_type: 2, track_history_except: [last_login]}
