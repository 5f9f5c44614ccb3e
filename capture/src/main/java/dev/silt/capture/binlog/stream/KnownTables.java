package dev.silt.capture.binlog.stream;

import dev.silt.capture.binlog.server.TableEntry;
import dev.silt.capture.binlog.value.RowLayout;
import dev.silt.capture.binlog.value.ValueType;
import dev.silt.core.change.TableName;
import io.debezium.pipeline.spi.Offsets;
import io.debezium.relational.Table;
import io.debezium.relational.TableId;
import io.debezium.relational.TableSchema;
import io.debezium.relational.Tables;
import io.debezium.relational.history.SchemaHistory;
import io.debezium.relational.history.TableChanges;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** The definitions at the stream's place. The schema history holds each whole, so no DDL is parsed at a restart. */
final class KnownTables {
    private final Schema source;
    private final Map<TableName, Definition> definitions = new ConcurrentHashMap<>();
    private final Map<TableId, TableSchema> schemas = new ConcurrentHashMap<>();
    private final Set<TableName> unsaved = new LinkedHashSet<>();

    KnownTables(Schema source) {
        this.source = source;
    }

    void recover(SchemaHistory history, Offsets<?, ?> start) throws InterruptedException {
        Tables tables = new Tables();
        history.recover(start, tables, null);
        tables.tableIds().forEach(id -> definitions.put(TableEntry.nameOf(id), Definition.of(tables.forTable(id))));
    }

    /** @param offset from where on the changes hold */
    void save(SchemaHistory history, Map<String, ?> partition, Map<String, ?> offset) {
        for (TableName name : unsaved) {
            Definition definition = definitions.get(name);
            TableChanges change = definition == null
                    ? new TableChanges().drop(TableEntry.idOf(name))
                    : new TableChanges().create(definition.table());
            history.record(partition, offset, name.schema(), null, null, change, Instant.now());
        }
        unsaved.clear();
    }

    Set<TableName> names() {
        return Set.copyOf(definitions.keySet());
    }

    List<Definition> all() {
        return List.copyOf(definitions.values());
    }

    @Nullable
    Definition get(TableName name) {
        return definitions.get(name);
    }

    void put(TableName name, @Nullable Definition definition) {
        Definition old = definition == null ? definitions.remove(name) : definitions.put(name, definition);
        if (old != null || definition != null) {
            schemas.remove(TableEntry.idOf(name));
            unsaved.add(name);
        }
    }

    @Nullable
    Table tableFor(TableId id) {
        Definition definition = definitions.get(TableEntry.nameOf(id));
        return definition == null ? null : definition.table();
    }

    /** Null for a table that is unknown, or that has a column which cannot be read. */
    @Nullable
    TableSchema schemaFor(TableId id) {
        return schemas.computeIfAbsent(id, absent -> {
            Definition definition = definitions.get(TableEntry.nameOf(id));
            return definition == null || !definition.types().stream().allMatch(ValueType::isSupported)
                    ? null
                    : new RowLayout(definition.table()).forLog(source);
        });
    }
}
