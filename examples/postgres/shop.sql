CREATE TABLE customers (id int PRIMARY KEY, name text, city text, last_login timestamptz);
CREATE TABLE orders (id bigint PRIMARY KEY, customer_id int REFERENCES customers, amount numeric(10, 2));

-- A table without a key needs this before it can be published.
CREATE TABLE page_views (path text);
ALTER TABLE page_views REPLICA IDENTITY FULL;

INSERT INTO customers VALUES (1, 'Ada', 'London', now()), (2, 'Grace', 'New York', now());
INSERT INTO orders VALUES (10, 1, 19.99), (11, 2, 5.00);
INSERT INTO page_views VALUES ('/'), ('/');
