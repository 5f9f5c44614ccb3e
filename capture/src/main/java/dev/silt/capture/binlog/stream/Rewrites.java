package dev.silt.capture.binlog.stream;

import dev.silt.capture.binlog.server.Position;
import dev.silt.core.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * The record by which the connectors name tables whose rows the stream does not show truly.
 *
 * @param prepared for an XA commit, where its rows are: it concerns only a snapshot that was taken in between
 */
public record Rewrites(Set<TableName> tables, @Nullable Position prepared) {
    private static final Schema NAMES =
            SchemaBuilder.array(Schema.STRING_SCHEMA).build();
    private static final Schema SCHEMA = SchemaBuilder.struct()
            .name(Rewrites.class.getName())
            .field("tables", SchemaBuilder.array(NAMES).build())
            .field("file", Schema.OPTIONAL_STRING_SCHEMA)
            .field("pos", Schema.OPTIONAL_INT64_SCHEMA)
            .build();

    public static Optional<Rewrites> in(SourceRecord record) {
        if (!(record.value() instanceof Struct value
                && SCHEMA.name().equals(value.schema().name()))) {
            return Optional.empty();
        }
        String file = value.getString("file");
        return Optional.of(new Rewrites(
                value.<List<String>>getArray("tables").stream()
                        .map(name -> new TableName(name.get(0), name.get(1)))
                        .collect(Collectors.toSet()),
                file == null ? null : new Position(file, value.getInt64("pos"))));
    }

    SourceRecord asRecord(Map<String, ?> partition, Map<String, ?> offset, String topic) {
        Struct value = new Struct(SCHEMA)
                .put(
                        "tables",
                        tables.stream()
                                .map(name -> List.of(name.schema(), name.table()))
                                .toList());
        if (prepared != null) {
            value.put("file", prepared.file()).put("pos", prepared.offset());
        }
        return new SourceRecord(partition, offset, topic, SCHEMA, value);
    }
}
