package dev.silt.service.erase;

import dev.silt.append.lane.QueryRows;
import dev.silt.apply.flow.SelectedRows;
import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Layout;
import dev.silt.apply.store.QueryState;
import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.ListeningSink;
import dev.silt.core.change.Operation;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.UndecodableRow;
import dev.silt.core.error.UserError;
import dev.silt.core.expression.EvaluationError;
import dev.silt.core.expression.Projection;
import dev.silt.core.schema.FieldNames;
import dev.silt.ingest.format.CaptureHeaders;
import dev.silt.ingest.kafka.Redecoder;
import dev.silt.service.replay.Messages;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.QueryFlow;
import dev.silt.spec.model.Table;
import dev.silt.table.log.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** What one flow makes of a Kafka message, as rows of some of its table's columns. It serves one thread. */
final class MessageRows implements ListeningSink {
    private final Table table;
    private final String flow;
    private final @Nullable Snapshot stored;
    private final StructType columns;
    private final Redecoder decoder;
    private final Map<RowShape, Mapping> mappings = new HashMap<>();
    private List<Row> rows = new ArrayList<>();

    /**
     * One change of a message.
     *
     * @param values null for a bad record or a truncate
     * @param former the values before an update, where the message has them all
     * @param isWhole whether a null among the values is the row's own, and not one for lack of a value
     */
    record Row(@Nullable InternalRow values, @Nullable InternalRow former, boolean isWhole) {
        static final Row UNKNOWN = new Row(null, null, false);
    }

    private record Mapping(Function<Change, @Nullable InternalRow> select, Projection convert, boolean isWhole) {
        @Nullable
        InternalRow apply(Change change) {
            InternalRow selected = select.apply(change);
            return selected == null ? null : convert.apply(selected).copy();
        }
    }

    MessageRows(
            Table table,
            String flow,
            KafkaSource source,
            @Nullable Snapshot stored,
            StructType columns,
            Messages messages) {
        this.table = table;
        this.flow = flow;
        this.stored = stored;
        this.columns = columns;
        this.decoder = messages.decoderOf(source, this);
    }

    /** Empty if the flow passes over the message. */
    List<Row> of(SourceRecord message) {
        rows = new ArrayList<>();
        // Flows pass over the first half of a captured change of key, which holds the old row all the same.
        decoder.decode(
                message.headers().get(CaptureHeaders.NEW_KEY) == null
                        ? message
                        : new SourceRecord(
                                message.topic(),
                                message.partition(),
                                message.offset(),
                                message.timestampMillis(),
                                message.key(),
                                message.value(),
                                name -> name.equals(CaptureHeaders.NEW_KEY)
                                        ? null
                                        : message.headers().get(name)));
        return rows;
    }

    @Override
    public void accept(Change change) {
        try {
            Mapping mapping = mappingOf(change);
            InternalRow values = mapping.apply(change);
            if (change.operation() == Operation.TRUNCATE) {
                rows.add(Row.UNKNOWN);
            } else if (values != null) {
                boolean isWhole =
                        mapping.isWhole && change.operation() == Operation.UPSERT && change.unchanged() == null;
                rows.add(new Row(values, formerOf(change), isWhole));
            }
        } catch (EvaluationError | UserError misfit) {
            rows.add(Row.UNKNOWN);
        }
    }

    private @Nullable InternalRow formerOf(Change change) {
        try {
            Change old = change.oldRow() == null ? null : change.oldRow().get();
            InternalRow values = old == null ? null : mappingOf(old).apply(old);
            return values == null || values.anyNull() ? null : values;
        } catch (UndecodableRow | EvaluationError unusable) {
            return null;
        }
    }

    private Mapping mappingOf(Change change) {
        return mappings.computeIfAbsent(change.shape(), shape -> {
            for (ApplyChanges changes : table.flows()) {
                if (changes.name().equals(flow)) {
                    SelectedRows selected = new SelectedRows(
                            table, changes, shape.schema(), stored == null ? columns : stored.schema());
                    return mapping(selected::of, selected.columns());
                }
            }
            QueryFlow query = table.queries().stream()
                    .filter(candidate -> candidate.name().equals(flow))
                    .findFirst()
                    .orElseThrow();
            QueryRows given = new QueryRows(query, shape.schema());
            return mapping(next -> given.of(next, next.row()), given.schema());
        });
    }

    private Mapping mapping(Function<Change, @Nullable InternalRow> select, StructType selected) {
        return new Mapping(
                select,
                Projection.converting(selected, columns),
                Stream.of(columns.fieldNames())
                        .allMatch(name -> name.equals(Layout.BOOKKEEPING) || FieldNames.indexOf(selected, name) >= 0));
    }

    @Override
    public void reject(BadRecord bad) {
        rows.add(Row.UNKNOWN);
    }

    @Override
    public Optional<RowShape> knownShape() {
        return Optional.ofNullable(stored)
                .flatMap(snapshot -> table.kind() == Table.Kind.APPLY_CHANGES
                        ? snapshot.domain(Definition.DOMAIN, Definition.class)
                                .map(definition -> definition.flows().get(flow))
                                .flatMap(memory -> RowShape.parse(memory.schema(), memory.keyColumns()))
                        : snapshot.domain(QueryState.DOMAIN, QueryState.class)
                                .map(state -> state.flows().get(flow))
                                .flatMap(memory -> RowShape.parse(memory.schema(), memory.keyColumns())));
    }

    @Override
    public void fail(RuntimeException cause) {
        throw cause;
    }

    @Override
    public boolean isOpen() {
        return true;
    }
}
