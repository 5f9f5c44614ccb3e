package dev.silt.ingest.binary;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.LocalDate;

/** The values for which Kafka Connect has no type, in Debezium's form of them. */
public final class LogicalValues {
    public static final int NANOS_PER_SECOND = 1_000_000_000;

    private static final int SECONDS_PER_DAY = 86_400;
    private static final long EARLIEST = LocalDate.of(1, 1, 1).toEpochDay() * SECONDS_PER_DAY;
    private static final long END = LocalDate.of(10_000, 1, 1).toEpochDay() * SECONDS_PER_DAY;

    private LogicalValues() {}

    public static ObjectNode instantSchema() {
        return ConnectSchemas.named("string", "io.debezium.time.ZonedTimestamp");
    }

    /** One outside the years 1 to 9999 is written as its seconds, so that it is refused only where it is used. */
    public static void instant(long seconds, int nanos, JsonOutput output) {
        if (seconds < EARLIEST || seconds >= END) {
            output.raw("\"" + seconds + " seconds since 1970\"");
            return;
        }
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(seconds, SECONDS_PER_DAY));
        int time = Math.floorMod(seconds, SECONDS_PER_DAY);
        part('"', date.getYear(), 4, output);
        part('-', date.getMonthValue(), 2, output);
        part('-', date.getDayOfMonth(), 2, output);
        part('T', time / 3600, 2, output);
        part(':', time / 60 % 60, 2, output);
        part(':', time % 60, 2, output);
        if (nanos % 1000 != 0) {
            part('.', nanos, 9, output);
        } else if (nanos != 0) {
            part('.', nanos / 1000, 6, output);
        }
        output.raw('Z');
        output.raw('"');
    }

    public static ObjectNode variableDecimalSchema() {
        ObjectNode schema = ConnectSchemas.struct("io.debezium.data.VariableScaleDecimal");
        ConnectSchemas.addField(schema, "scale", ConnectSchemas.of("int32"));
        ConnectSchemas.addField(schema, "value", ConnectSchemas.of("bytes"));
        return schema;
    }

    /** Takes the unscaled value, big-endian. */
    public static void variableDecimal(byte[] bytes, int from, int to, long scale, JsonOutput output) {
        output.raw("{\"scale\":");
        output.number(scale);
        output.raw(",\"value\":");
        output.base64(bytes, from, to);
        output.raw('}');
    }

    /** A number after the character that leads it. */
    public static void part(char lead, int number, int width, JsonOutput output) {
        output.raw(lead);
        output.digits(number, width);
    }
}
