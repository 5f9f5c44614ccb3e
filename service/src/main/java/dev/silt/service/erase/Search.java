package dev.silt.service.erase;

import dev.silt.apply.control.Digester;
import dev.silt.apply.control.Erasure;
import dev.silt.apply.control.KeyText;
import dev.silt.apply.quarantine.QuarantineRows;
import dev.silt.core.error.UserError;
import dev.silt.core.expression.Condition;
import dev.silt.core.expression.Projection;
import dev.silt.core.expression.SqlExpression;
import dev.silt.core.storage.StoragePath;
import dev.silt.service.plan.Inlet;
import dev.silt.table.erase.Traces;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Finds the keys and the quarantined records that a condition chooses. It writes nothing. */
final class Search {
    /** A table's writer holds the digests of all its erased keys in memory. */
    private static final int MOST = 100_000;

    private final Target target;
    private final TableFolder folder;
    private final TableFolder quarantine;
    private final BrokerTopics topics;
    private final Digester digester;
    private final Set<List<@Nullable String>> keys = new LinkedHashSet<>();
    private final Set<UUID> records = new HashSet<>();
    private final Set<UUID> undecided = new HashSet<>();
    private final Mentions mentions = new Mentions();
    private List<String> columns = List.of();
    private List<String> named = List.of();
    private long shownRows;

    /**
     * What a search has found.
     *
     * @param named the columns that the condition names
     * @param shownRows how many rows of the table's newest version have these keys
     * @param undecided how many quarantined records may or may not have them
     */
    record Found(Erasure erasure, Set<List<@Nullable String>> keys, List<String> named, long shownRows, int undecided) {
        boolean isEmpty() {
            return keys.isEmpty() && erasure.records().isEmpty();
        }
    }

    Search(Target target, StoragePath storage, BrokerTopics topics, String salt) {
        this.topics = topics;
        this.target = target;
        this.folder = TableFolder.at(storage.resolve(target.table().name()));
        this.quarantine = TableFolder.at(storage.resolve(target.table().quarantineName()));
        this.digester = new Digester(salt);
    }

    /** Throws for a condition that does not suit the table, without reading its rows. */
    void check(String sql) {
        criterion(sql);
    }

    /** @param sql null to find nothing */
    Found run(@Nullable String sql) {
        if (sql != null && target.isQuarantine()) {
            criterion(sql);
            Condition condition = Condition.of(SqlExpression.compile(
                    sql, QuarantineRows.SCHEMA, target.table().functions()));
            forEachRecord(false, record -> takeIf(Criterion.test(condition, record), record));
        } else if (sql != null) {
            search(criterion(sql));
        }
        Set<UUID> digests = keys.stream().map(digester::ofKey).collect(Collectors.toSet());
        return new Found(
                new Erasure(
                        System.currentTimeMillis(),
                        keys.isEmpty() && !target.isView() ? List.of() : columns,
                        keys.isEmpty()
                                ? List.of()
                                : List.of(newest(folder).schema().fieldNames()),
                        digests,
                        records),
                keys,
                named,
                shownRows,
                undecided.size());
    }

    private Criterion criterion(String sql) {
        TableFolder searched = target.isQuarantine() ? quarantine : folder;
        return new Criterion(sql, searched, newest(searched), target.table().functions());
    }

    private Snapshot newest(TableFolder table) {
        return DeltaLog.latest(table).orElseThrow(() -> Target.unwritten(target.name()));
    }

    private void search(Criterion criterion) {
        columns = criterion.keys();
        named = criterion.named();
        KeyText namedText = new KeyText(criterion.traces().columns(), named);
        Consumer<InternalRow> judge = row -> {
            List<@Nullable String> key = criterion.matches(row) ? criterion.keyOf(row) : null;
            if (key != null) {
                if (keys.add(key)) {
                    mentions.add(columns, key);
                    mentions.add(named, namedText.of(row));
                }
                requireFew(keys.size());
            }
        };
        criterion.traces().readAll(judge);
        topics.forEachRow(criterion.traces().columns(), judge);
        if (DeltaLog.latest(quarantine).isPresent()) {
            searchQuarantine(criterion, judge);
        }
        if (!keys.isEmpty()) {
            criterion.traces().readShown(row -> shownRows += keys.contains(criterion.keyOf(row)) ? 1 : 0);
        }
    }

    private void searchQuarantine(Criterion criterion, Consumer<InternalRow> judge) {
        QuarantinedRows rows = new QuarantinedRows(
                target.table(), newest(folder).schema(), criterion.traces().columns());
        forEachRecord(false, record -> Optional.ofNullable(rows.rowOf(record)).ifPresent(judge));
        // One such message holds the rows of several keys.
        boolean sharesMessages = Inlet.allOf(target.table()).stream()
                .anyMatch(inlet -> inlet.source().format().holdsSeveralRows());
        forEachRecord(false, record -> {
            InternalRow row = rows.rowOf(record);
            List<@Nullable String> key = row == null ? null : criterion.keyOf(row);
            boolean isKnown = key != null && (criterion.hasOwnKeys() || QuarantinedRows.brokeRule(record));
            boolean isChosen = keys.contains(key)
                    || (key == null && row != null && criterion.matches(row))
                    || ((!isKnown || sharesMessages)
                            && mentions.areIn(QuarantinedRows.keyOf(record), QuarantinedRows.contentOf(record)));
            takeIf(isChosen, record);
        });
        forEachRecord(true, record -> {
            if (records.contains(digestOf(record))) {
                shownRows += target.isView() ? 1 : 0;
            } else if (undecided.size() < MOST && rows.rowOf(record) == null) {
                undecided.add(digestOf(record));
            }
        });
    }

    private void takeIf(boolean isChosen, InternalRow record) {
        if (isChosen) {
            records.add(digestOf(record));
            requireFew(records.size());
        }
    }

    private UUID digestOf(InternalRow record) {
        return digester.ofRecord(QuarantinedRows.keyOf(record), QuarantinedRows.contentOf(record));
    }

    private void forEachRecord(boolean onlyShown, Consumer<InternalRow> action) {
        Traces traces = new Traces(quarantine, newest(quarantine), QuarantinedRows.COLUMNS);
        Projection widen = Projection.converting(traces.columns(), QuarantineRows.SCHEMA);
        Consumer<InternalRow> widened = row -> {
            // A view's edit leaves files of other columns in the folder.
            if (!row.isNullAt(0)) {
                action.accept(widen.apply(row));
            }
        };
        if (onlyShown) {
            traces.readShown(widened);
        } else {
            traces.readAll(widened);
        }
    }

    private static void requireFew(int count) {
        if (count > MOST) {
            throw new UserError(
                    "The condition chooses more than " + MOST + " keys or records",
                    "Nothing was erased. Narrow it, or keep such rows out with `where` and a full refresh.");
        }
    }
}
