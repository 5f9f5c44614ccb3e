package dev.silt.apply.write;

import dev.silt.apply.codec.Bookkeeping;
import dev.silt.apply.layout.Image;
import dev.silt.apply.layout.Layout;
import dev.silt.apply.quarantine.Quarantine;
import dev.silt.apply.store.Conflicts;
import dev.silt.apply.store.EntryCodec;
import dev.silt.apply.store.Loading;
import dev.silt.apply.store.Progress;
import dev.silt.apply.store.Sharing;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.Route;
import dev.silt.core.error.UserError;
import dev.silt.core.json.VersionedJson;
import dev.silt.scd.Sequence;
import dev.silt.spec.model.Table;
import dev.silt.table.keyed.KeyedTable;
import dev.silt.table.log.Commit;
import dev.silt.table.log.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Takes a whole table over, only to share it out among several writers. It builds no index. */
public final class Founding implements AutoCloseable {
    private static final StructType BOOKKEEPING = new StructType().add(Layout.BOOKKEEPING, DataTypes.BinaryType);

    private final Table spec;
    private final KeyedTable table;
    private final Takeover takeover;
    private final boolean hasCopies;

    /** It closes the table. */
    public Founding(Table spec, OpenMode mode, KeyedTable table, Quarantine quarantine) {
        this.spec = spec;
        this.table = table;
        takeover = new Takeover(spec, table);
        try (quarantine) {
            Optional<Snapshot> found = table.snapshot();
            Optional<Progress> kept =
                    found.filter(any -> mode != OpenMode.FULL_REFRESH).flatMap(Progress::of);
            if (kept.map(Progress::loaded).orElse(Loading.NONE).awaitsSeed(spec)) {
                throw new UserError(
                        "Table " + spec.name() + " has not read its seed, which several writers cannot do",
                        "Run it with `writers: 1` until the seed is loaded.");
            }
            Optional<Sharing> before = found.flatMap(Sharing::inForce);
            Layout layout = takeover.run(mode).current();
            if (table.snapshot().isEmpty()) {
                table.alter(takeover.commit("CREATE TABLE", layout.definition(), Progress.start(0))
                        .define(layout.toDelta()));
            }
            hasCopies = mode == OpenMode.CONTINUE
                    && before.filter(last -> last.writers() == spec.writers()
                                    && last.epoch() + 1 == snapshot().epoch())
                            .isPresent();
            Takeover.settle(spec, mode, table, quarantine);
        } catch (RuntimeException failure) {
            table.close();
            throw failure;
        }
    }

    public Snapshot snapshot() {
        return table.snapshot().orElseThrow();
    }

    public List<Cursor> cursorsOf(String flow) {
        return takeover.progress(snapshot()).cursorsOf(flow);
    }

    /** Commits the sharing. Each writer gets its own copy of the truncates, which late events of any key must meet. */
    public Sharing share(String settings, Route route) {
        Map<String, Map<String, Cursor>> starts = new HashMap<>();
        route.starts()
                .forEach((flow, cursors) -> starts.put(
                        flow, cursors.stream().collect(Collectors.toMap(Cursor::partitionName, cursor -> cursor))));
        Progress began = takeover.progress(snapshot()).advanced(starts);
        Sharing sharing = new Sharing(spec.writers(), snapshot().epoch(), began.generation(), settings, route);
        Conflicts.retry(() -> {}, () -> {
            Commit commit = new Commit("SHARE").domain(Progress.DOMAIN, VersionedJson.print(began));
            sharing.recordIn(commit);
            if (hasCopies) {
                table.alter(commit);
            } else {
                Set<Sequence> seen = new HashSet<>();
                table.copyHiddenRows(BOOKKEEPING, row -> isNewTruncate(row.getBinary(0), seen), spec.writers(), commit);
            }
        });
        return sharing;
    }

    private static boolean isNewTruncate(byte[] bookkeeping, Set<Sequence> seen) {
        return Bookkeeping.isTruncate(bookkeeping)
                && seen.add(EntryCodec.read(bookkeeping, () -> new Image(0)).sequence());
    }

    @Override
    public void close() {
        table.close();
    }
}
