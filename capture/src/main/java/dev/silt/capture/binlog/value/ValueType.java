package dev.silt.capture.binlog.value;

import dev.silt.capture.binlog.sql.Tokens;
import io.debezium.relational.Column;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * What decides a column's values. The catalog and Debezium's DDL parser spell types in many ways, which come out equal.
 *
 * @param size bytes of a number, digits of a decimal or of a second's fraction, bits, or the length of a string
 * @param charset empty unless it is text
 * @param labels of an ENUM or SET
 */
public record ValueType(Kind kind, boolean unsigned, int size, int scale, String charset, List<String> labels) {
    private static final int UNROUNDED = 31;
    private static final int FLOAT_BITS = 24;

    public static ValueType of(Column column) {
        List<String> words = List.of(column.typeName().toLowerCase(Locale.ROOT).split(" ", -1));
        Kind.Named named = Kind.named(words.contains("varying") ? "varchar" : words.get(0));
        String charset = Objects.toString(column.charsetName(), "").toLowerCase(Locale.ROOT);
        Kind kind = kindOf(named.kind(), column, charset);
        boolean floats = kind == Kind.FLOAT || kind == Kind.DOUBLE;
        return new ValueType(
                kind,
                kind == Kind.INTEGER && (words.contains("unsigned") || words.contains("zerofill")),
                named.size() != null ? named.size() : Math.max(column.length(), 0),
                floats
                        ? column.scale().orElse(UNROUNDED)
                        : kind == Kind.DECIMAL ? column.scale().orElse(0) : 0,
                kind == Kind.CHAR || kind == Kind.TEXT ? (charset.equals("utf8") ? "utf8mb3" : charset) : "",
                kind == Kind.ENUM || kind == Kind.SET ? labelsOf(column) : List.of());
    }

    private static Kind kindOf(Kind named, Column column, String charset) {
        return switch (named) {
            case FLOAT -> column.scale().isEmpty() && column.length() > FLOAT_BITS ? Kind.DOUBLE : named;
            case CHAR -> charset.equals("binary") ? Kind.BINARY : named;
            case TEXT -> charset.equals("binary") ? Kind.BLOB : named;
            default -> named;
        };
    }

    /** They are SQL literals, and the server strips their trailing spaces. */
    private static List<String> labelsOf(Column column) {
        return column.enumValues().stream()
                .map(literal -> new Tokens(literal).next().replaceAll(" +$", ""))
                .toList();
    }

    public boolean isSupported() {
        return kind != Kind.UNKNOWN && ((kind != Kind.CHAR && kind != Kind.TEXT) || Charsets.isKnown(charset));
    }

    /** Whether an ALTER from that type to this one leaves every value as it was. */
    public boolean keepsValuesOf(ValueType old) {
        boolean fits = size >= old.size && scale >= old.scale;
        return switch (old.kind) {
            case INTEGER -> kind == old.kind && (unsigned == old.unsigned ? fits : old.unsigned && size > old.size);
            case DECIMAL -> kind == old.kind && scale >= old.scale && size - scale >= old.size - old.scale;
            case FLOAT -> (kind == old.kind || kind == Kind.DOUBLE) && fits;
            case CHAR, TEXT ->
                (kind == old.kind || kind == Kind.TEXT)
                        && fits
                        && (charset.equals(old.charset) || charset.equals("utf8mb4"));
            case BINARY -> equals(old) || (kind == Kind.BLOB && fits);
            case ENUM, SET ->
                kind == old.kind
                        && labels.stream().filter(old.labels::contains).toList().equals(old.labels);
            default -> kind == old.kind && fits;
        };
    }
}
