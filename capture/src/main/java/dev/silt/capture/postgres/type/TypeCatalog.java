package dev.silt.capture.postgres.type;

import dev.silt.capture.postgres.session.Sql;
import io.debezium.data.Json;
import io.debezium.data.Uuid;
import io.debezium.time.Interval;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.postgresql.core.Oid;

/** The mapping of each of a database's types. One that has none of its own is its text. */
public final class TypeCatalog {
    private static final String DESCRIBE = """
            SELECT typbasetype AS base, typtypmod AS modifier, typndims AS dimensions, typelem AS element,
              (SELECT proname FROM pg_proc WHERE oid = typinput) AS input,
              (SELECT typdelim FROM pg_type element WHERE element.oid = type.typelem) AS delimiter
            FROM pg_type type WHERE oid = ?::bigint::oid""";

    private final Connection connection;
    private final ColumnType money;
    private final Map<Long, Definition> definitions = new HashMap<>();

    /** The input function tells an extension's type from another of the same name. */
    private record Definition(long base, int modifier, int dimensions, long element, String input, char delimiter) {
        static final Definition UNKNOWN = new Definition(0, -1, 0, 0, "", ',');
    }

    public TypeCatalog(Connection connection, int moneyScale) {
        this.connection = connection;
        this.money = NumberTypes.money(moneyScale);
    }

    /** An array that is declared with several dimensions is text, because Postgres lets each value have any number. */
    public ColumnType of(long oid, int modifier, int dimensions) throws SQLException {
        if (dimensions > 1) {
            return ColumnType.TEXT;
        }
        return switch ((int) oid) {
            case Oid.BOOL -> new ColumnType(Schema.OPTIONAL_BOOLEAN_SCHEMA, (text, from, to) -> text[from] == 't');
            case Oid.INT2 -> NumberTypes.SMALLINT;
            case Oid.INT4 -> NumberTypes.INTEGER;
            case Oid.INT8, Oid.OID -> NumberTypes.BIGINT;
            case Oid.FLOAT4 -> NumberTypes.REAL;
            case Oid.FLOAT8 -> NumberTypes.DOUBLE;
            case Oid.NUMERIC -> NumberTypes.numeric(modifier);
            case Oid.MONEY -> money;
            case Oid.TEXT, Oid.VARCHAR, Oid.BPCHAR -> ColumnType.TEXT;
            case Oid.BYTEA -> BinaryTypes.BYTEA;
            case Oid.DATE -> TimeTypes.DATE;
            case Oid.TIME -> TimeTypes.TIME;
            case Oid.TIMESTAMP -> TimeTypes.TIMESTAMP;
            case Oid.TIMESTAMPTZ -> TimeTypes.TIMESTAMP_WITH_ZONE;
            case Oid.INTERVAL -> named(Interval.builder());
            case Oid.JSON, Oid.JSONB -> named(Json.builder());
            case Oid.UUID -> named(Uuid.builder());
            default -> defined(definition(oid), modifier);
        };
    }

    /** Takes the log's word for a type that has been dropped since. It names a domain's base, and an array with a "_". */
    public void learn(long oid, String name) throws SQLException {
        if (definition(oid).equals(Definition.UNKNOWN)) {
            long base = Long.parseLong(Sql.text(
                    connection,
                    "SELECT coalesce(min(oid), ?::int::oid) FROM pg_type WHERE typname = ? AND typtype = 'b'",
                    name.startsWith("_") ? Oid.TEXT_ARRAY : Oid.TEXT,
                    name));
            definitions.put(oid, new Definition(base, -1, 0, 0, "", ','));
        }
    }

    private ColumnType defined(Definition type, int modifier) throws SQLException {
        if (type.base() != 0) {
            return of(type.base(), type.modifier(), type.dimensions());
        }
        return switch (type.input()) {
            case "array_in" -> Containers.arrayOf(of(type.element(), modifier, 0), type.delimiter());
            case "hstore_in" -> Containers.HSTORE;
            case "geometry_in", "geography_in" -> BinaryTypes.GEOMETRY;
            default -> ColumnType.TEXT;
        };
    }

    private Definition definition(long oid) throws SQLException {
        Definition definition = definitions.get(oid);
        if (definition == null) {
            definition = Sql.row(connection, Definition.class, DESCRIBE, oid).orElse(Definition.UNKNOWN);
            definitions.put(oid, definition);
        }
        return definition;
    }

    private static ColumnType named(SchemaBuilder text) {
        return new ColumnType(text.optional().build(), ColumnType::text);
    }
}
