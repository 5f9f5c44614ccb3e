package dev.silt.capture.postgres.type;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Arrays, {@code {1,"a b",NULL}}, and hstore, {@code "a"=>"1", "b"=>NULL}. They quote in the same way. */
final class Containers {
    static final ColumnType HSTORE = new ColumnType(
            SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.OPTIONAL_STRING_SCHEMA)
                    .optional()
                    .build(),
            (text, from, to) -> new Containers(text, from, to).pairs());

    private static final byte[] NULL = "NULL".getBytes(StandardCharsets.US_ASCII);

    private final byte[] text;
    private final int end;
    private int index;
    private byte[] unquoted = {};

    private Containers(byte[] text, int from, int to) {
        this.text = text;
        this.index = from;
        this.end = to;
    }

    static ColumnType arrayOf(ColumnType element, char delimiter) {
        return new ColumnType(SchemaBuilder.array(element.schema()).optional().build(), (text, from, to) -> {
            if (text[from] != '{' || text[from + 1] == '{') {
                throw new IllegalArgumentException("A list has one dimension, which starts at 1");
            }
            return new Containers(text, from + 1, to - 1).elements(element, delimiter);
        });
    }

    private List<@Nullable Object> elements(ColumnType type, char delimiter) {
        List<@Nullable Object> elements = new ArrayList<>();
        for (; index < end; index++) {
            elements.add(item(type, delimiter));
        }
        return elements;
    }

    private Map<Object, @Nullable Object> pairs() {
        Map<Object, @Nullable Object> pairs = new LinkedHashMap<>();
        for (; index < end; index += ", ".length()) {
            Object key = quoted(ColumnType.TEXT);
            index += "=>".length();
            pairs.put(key, item(ColumnType.TEXT, ','));
        }
        return pairs;
    }

    private @Nullable Object item(ColumnType type, char delimiter) {
        if (text[index] == '"') {
            return quoted(type);
        }
        int from = index;
        while (index < end && text[index] != delimiter) {
            index++;
        }
        return Arrays.equals(text, from, index, NULL, 0, NULL.length)
                ? null
                : type.parser().parse(text, from, index);
    }

    private Object quoted(ColumnType type) {
        if (unquoted.length == 0) {
            unquoted = new byte[end - index];
        }
        int length = 0;
        for (index++; text[index] != '"'; index++) {
            unquoted[length++] = text[text[index] == '\\' ? ++index : index];
        }
        index++;
        return type.parser().parse(unquoted, 0, length);
    }
}
