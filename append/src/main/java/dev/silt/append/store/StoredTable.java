package dev.silt.append.store;

import dev.silt.apply.store.Conflicts;
import dev.silt.apply.store.OutsideCommits;
import dev.silt.apply.store.Progress;
import dev.silt.apply.store.QueryState;
import dev.silt.core.change.Cursor;
import dev.silt.core.expression.FunctionDefinition;
import dev.silt.core.json.VersionedJson;
import dev.silt.spec.model.Table;
import dev.silt.table.log.Commit;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.plain.PlainTable;
import dev.silt.table.storage.TableFolder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** A table's log with Silt's records in it, kept up to date with what others commit. One thread at a time uses it. */
final class StoredTable {
    private final Table spec;
    private final TableFolder folder;
    private final PlainTable table;
    private final long openedEpoch;
    private final String settings;
    private Progress progress = Progress.start(0);
    private QueryState state;
    private volatile TableColumns columns = TableColumns.NONE;
    private long examined = -1;
    private boolean tamperedWith;

    StoredTable(Table spec, TableFolder folder, PlainTable table) {
        this.spec = spec;
        this.folder = folder;
        this.table = table;
        this.openedEpoch = table.snapshot().map(Snapshot::epoch).orElse(0L);
        this.settings = isMaterialized() ? settingsOf(spec) : "";
        this.state = new QueryState(spec.kind(), settings, Map.of());
    }

    Optional<Snapshot> snapshot() {
        return table.snapshot();
    }

    Progress progress() {
        return progress;
    }

    QueryState state() {
        return state;
    }

    String settings() {
        return settings;
    }

    /** Safe from any thread. It stays the same object until the columns change. */
    TableColumns columns() {
        return columns;
    }

    boolean isMaterialized() {
        return spec.kind() == Table.Kind.MATERIALIZED;
    }

    long nextVersion() {
        return snapshot().map(Snapshot::version).orElse(-1L) + 1;
    }

    /** A materialized view has none while its rows may not be what its query and rules give. */
    List<Cursor> cursors(String flow) {
        return tamperedWith || !state.settings().equals(settings)
                ? List.of()
                : progress.flows().getOrDefault(flow, List.of());
    }

    /** Runs work on the newest version, and again if its commit loses a race. */
    void atNewest(Runnable work) {
        Conflicts.retry(() -> {}, () -> {
            table.log().refresh();
            follow();
            work.run();
        });
    }

    void commit(Commit commit) {
        table.log().commit(commit);
        follow();
    }

    /** Also commits the records, which a table has from its first version on. */
    void commit(Commit commit, Progress reached, QueryState next) {
        commit.domain(Progress.DOMAIN, VersionedJson.print(reached.at(nextVersion())));
        String text = VersionedJson.print(next);
        if (!snapshot().flatMap(stored -> stored.domain(QueryState.DOMAIN)).equals(Optional.of(text))) {
            commit.domain(QueryState.DOMAIN, text);
        }
        commit(commit);
    }

    /** Fences every earlier writer, unless a commit has done so already. */
    void claim() {
        if (snapshot().filter(stored -> stored.epoch() == openedEpoch).isPresent()) {
            commit(new Commit("CLAIM"));
        }
    }

    private void follow() {
        Snapshot now = snapshot().orElse(null);
        if (now == null || now.version() == examined) {
            return;
        }
        QueryState.requireKind(spec, now);
        Progress found = Progress.of(now).orElseThrow(() -> Progress.missingIn(folder));
        if (isMaterialized()) {
            tamperedWith = LongStream.rangeClosed(found.version() + 1, now.version())
                    .mapToObj(version -> DeltaLog.commit(folder, version))
                    .anyMatch(entry -> entry.map(
                                    commit -> !commit.bySilt() && (commit.addsData() || commit.removesData()))
                            // One that has been cleaned up may have been such a commit.
                            .orElse(true));
        } else {
            new OutsideCommits(folder, spec.name(), found.at(Math.max(examined, found.version())), now)
                    .requireNoUpheaval();
        }
        progress = found;
        state = QueryState.of(now).orElseThrow(() -> Progress.missingIn(folder));
        TableColumns present = TableColumns.of(now);
        if (!present.equals(columns)) {
            columns = present;
        }
        examined = now.version();
    }

    /** The same in every process, in whatever order a map has the defaults. */
    private static String textOf(FunctionDefinition function) {
        return function instanceof FunctionDefinition.Sql sql
                ? new FunctionDefinition.Sql(
                                sql.name(), sql.parameters(), new TreeMap<>(sql.defaults()), sql.returns(), sql.body())
                        .toString()
                : function.toString();
    }

    private static String settingsOf(Table table) {
        StructType declared = table.schema();
        String text = Stream.of(
                        table.partitionBy().stream(),
                        Stream.ofNullable(declared).map(StructType::toDDL),
                        table.expectations().stream()
                                .map(rule -> rule.name() + "\0" + rule.check() + "\0" + rule.onViolation()),
                        table.functions().stream()
                                .filter(function -> !table.expectations().isEmpty())
                                .map(StoredTable::textOf))
                .map(part -> part.collect(Collectors.joining("\0")))
                .collect(Collectors.joining("\n"));
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).toString();
    }
}
