package dev.silt.bench.feed;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.stream.Collectors;

/**
 * Events as Debezium's Postgres connector writes them, without schemas, with {@code decimal.handling.mode=string} and
 * the default replica identity. No value needs escaping.
 */
final class DebeziumJson {
    private static final int FIRST_TRANSACTION_ID = 7_000_000;
    private static final long CAPTURE_DELAY_NANOS = 212_345_678;
    private static final String NULLS_AFTER_KEY =
            Order.COLUMNS.stream().skip(1).map(name -> ",\"" + name + "\":null").collect(Collectors.joining());

    private final long seed;
    private final int snapshotRows;
    private final StringBuilder text = new StringBuilder();

    DebeziumJson(long seed, int snapshotRows) {
        this.seed = seed;
        this.snapshotRows = snapshotRows;
    }

    byte[] key(Event event) {
        return ("{\"id\":" + event.key() + "}").getBytes(StandardCharsets.UTF_8);
    }

    byte[] value(Event event) {
        text.setLength(0);
        if (event.kind() == Event.Kind.DELETE) {
            text.append("{\"before\":{\"id\":").append(event.key()).append(NULLS_AFTER_KEY);
            text.append("},\"after\":null");
        } else {
            text.append("{\"before\":null,\"after\":");
            appendRow(Order.of(seed, event.key(), event.transaction()));
        }
        appendSource(event);
        long capturedNanos = SourceLog.commitMicros(event.transaction()) * 1000 + CAPTURE_DELAY_NANOS;
        text.append(",\"transaction\":null,\"op\":\"").append(event.kind().code);
        text.append("\",\"ts_ms\":").append(capturedNanos / 1_000_000);
        text.append(",\"ts_us\":").append(capturedNanos / 1000);
        text.append(",\"ts_ns\":").append(capturedNanos).append('}');
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }

    private void appendRow(Order order) {
        text.append("{\"id\":").append(order.id());
        text.append(",\"customer_email\":\"").append(order.email());
        text.append("\",\"shipping_address\":\"").append(order.address());
        text.append("\",\"status\":\"").append(order.status());
        text.append("\",\"country\":\"").append(order.country());
        text.append("\",\"amount\":\"").append(BigDecimal.valueOf(order.amountInCents(), 2));
        text.append("\",\"weight_kg\":").append(order.weight());
        text.append(",\"quantity\":").append(order.quantity());
        text.append(",\"is_gift\":").append(order.gift());
        text.append(",\"updated_at\":\"").append(Instant.EPOCH.plusNanos(order.updatedAtMicros() * 1000));
        text.append("\"}");
    }

    private void appendSource(Event event) {
        long micros = SourceLog.commitMicros(event.transaction());
        long lsn = SourceLog.lsn(event.transaction());
        text.append(",\"source\":{\"version\":\"3.7.1.Final\",\"connector\":\"postgresql\",\"name\":\"shop\"");
        text.append(",\"ts_ms\":").append(micros / 1000);
        text.append(",\"snapshot\":\"").append(snapshotMarker(event));
        text.append("\",\"db\":\"shop\",\"sequence\":\"[");
        // Neither the snapshot nor the first streamed transaction has seen a commit.
        if (event.transaction() <= 1) {
            text.append("null");
        } else {
            text.append("\\\"")
                    .append(SourceLog.previousCommitLsn(event.transaction()))
                    .append("\\\"");
        }
        text.append(",\\\"").append(lsn).append("\\\"]\"");
        text.append(",\"ts_us\":").append(micros);
        text.append(",\"ts_ns\":").append(micros * 1000);
        text.append(",\"schema\":\"public\",\"table\":\"orders\",\"txId\":");
        text.append(FIRST_TRANSACTION_ID + event.transaction());
        text.append(",\"lsn\":").append(lsn).append(",\"xmin\":null,\"origin\":null,\"origin_lsn\":null}");
    }

    private String snapshotMarker(Event event) {
        if (event.kind() != Event.Kind.SNAPSHOT) {
            return "false";
        }
        if (event.key() == snapshotRows - 1) {
            return "last";
        }
        return event.key() == 0 ? "first" : "true";
    }
}
