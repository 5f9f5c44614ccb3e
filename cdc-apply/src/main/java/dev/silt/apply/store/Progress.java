package dev.silt.apply.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.silt.apply.codec.Bookkeeping;
import dev.silt.core.change.Cursor;
import dev.silt.core.error.UserError;
import dev.silt.scd.Sequence;
import dev.silt.table.log.Share;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far a table has come, committed with its rows. Its fields are part of the storage format.
 *
 * @param generation the version at which the table's rows were last replaced, by a full refresh or a restore
 * @param version of the commit that wrote this; what others did before it has been accounted for
 * @param flows the cursors of each flow, also of flows that the pipeline no longer has
 * @param loading null while the table has had neither a snapshot nor a seed
 * @param replayed what a commit last took from the quarantine; null if none has
 * @param leads only those that are still ahead of the cursors are kept
 */
public record Progress(
        long generation,
        long version,
        Map<String, List<Cursor>> flows,
        Horizon deletes,
        Horizon events,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Loading loading,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Replayed replayed,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Lead> leads) {
    public static final String DOMAIN = "silt.progress";

    public Progress {
        leads = Objects.requireNonNullElse(leads, List.<Lead>of()).stream()
                .filter(lead -> lead.isAheadOf(flows))
                .toList();
    }

    /**
     * What has expired of one kind of hidden row.
     *
     * @param throughMillis the rows hidden until then have been examined
     * @param highest the highest sequence among those dropped, in hexadecimal
     */
    public record Horizon(long throughMillis, @Nullable String highest) {

        public @Nullable Sequence sequence() {
            return highest == null ? null : Bookkeeping.fromHex(highest);
        }

        public Horizon raisedTo(@Nullable Sequence dropped) {
            return dropped == null ? this : new Horizon(throughMillis, Bookkeeping.toHex(dropped.max(sequence())));
        }

        /** Of two writers' keys together. */
        Horizon joining(Horizon other) {
            return raisedTo(other.sequence()).through(Math.min(throughMillis, other.throughMillis));
        }

        public Horizon through(long millis) {
            return new Horizon(millis, highest);
        }
    }

    public static Progress start(long version) {
        return new Progress(
                version, version, Map.of(), new Horizon(0, null), new Horizon(0, null), null, null, List.of());
    }

    /** Of the whole table, also while several writers share it. */
    public static Optional<Progress> of(Snapshot table) {
        return own(table, Share.WHOLE)
                .map(began -> Sharing.in(table)
                        .map(sharing -> sharing.together(table, began))
                        .orElse(began));
    }

    public static Optional<Progress> of(Snapshot table, Share share) {
        return share.isWhole() ? of(table) : own(table, share).or(() -> own(table, Share.WHOLE));
    }

    static Optional<Progress> own(Snapshot table, Share share) {
        return table.domain(share.domain(DOMAIN), Progress.class);
    }

    public List<Cursor> cursorsOf(String flow) {
        return flows.getOrDefault(flow, List.of());
    }

    /** The refusal of a table that has none. */
    public static UserError missingIn(TableFolder folder) {
        return new UserError(
                "The Delta table at " + folder.resolve("")
                        + " has no Silt offsets: another program made it, or it is a clone",
                "Choose another name or storage, or replace its rows with --full-refresh.");
    }

    /** The cursor of a replay moves none of the flow's. */
    public Progress advanced(Map<String, Map<String, Cursor>> moved) {
        Map<String, List<Cursor>> all = new TreeMap<>(flows);
        moved.forEach((flow, cursors) -> {
            Map<String, Cursor> merged = new TreeMap<>(cursors);
            merged.values().removeIf(cursor -> Replayed.in(cursor).isPresent());
            all.getOrDefault(flow, List.of()).forEach(cursor -> merged.putIfAbsent(cursor.partitionName(), cursor));
            all.put(flow, List.copyOf(merged.values()));
        });
        Replayed last = moved.values().stream()
                .flatMap(cursors -> cursors.values().stream())
                .flatMap(cursor -> Replayed.in(cursor).stream())
                .findFirst()
                .orElse(replayed);
        return new Progress(generation, version, all, deletes, events, loading, last, leads);
    }

    public Loading loaded() {
        return loading == null ? Loading.NONE : loading;
    }

    public Progress with(Loading next) {
        return new Progress(
                generation, version, flows, deletes, events, next.equals(Loading.NONE) ? null : next, replayed, leads);
    }

    public Progress expired(Horizon newDeletes, Horizon newEvents) {
        return new Progress(generation, version, flows, newDeletes, newEvents, loading, replayed, leads);
    }

    public Progress at(long newVersion) {
        return new Progress(generation, newVersion, flows, deletes, events, loading, replayed, leads);
    }

    public Progress restoredAt(long newVersion) {
        return new Progress(newVersion, newVersion, flows, deletes, events, loading, replayed, leads);
    }
}
