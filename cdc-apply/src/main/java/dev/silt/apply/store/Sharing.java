package dev.silt.apply.store;

import dev.silt.apply.store.Progress.Horizon;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.Route;
import dev.silt.core.json.VersionedJson;
import dev.silt.table.log.Commit;
import dev.silt.table.log.Share;
import dev.silt.table.log.Snapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * Says that several writers share a table, each with a progress of its own. The table's own progress then stays where they
 * began. Its fields are part of the storage format.
 *
 * @param epoch the table's when they began; any later claim of the whole table ends the sharing
 * @param generation that of the table's progress, which another kind of table may have started anew
 * @param settings a digest of all that decides how changes are routed
 */
public record Sharing(int writers, long epoch, long generation, String settings, Route route) {
    private static final String DOMAIN = "silt.writers";

    /** Stands in a writer's progress where a flow's name does, for its cursor on the routed topic. */
    public static final String ROUTED = "#routed";

    /** Empty unless writers may join it now. */
    public static Optional<Sharing> inForce(Snapshot table) {
        return in(table).filter(sharing -> sharing.epoch == table.epoch());
    }

    static Optional<Sharing> in(Snapshot table) {
        return table.domain(DOMAIN, Sharing.class);
    }

    public void recordIn(Commit commit) {
        commit.domain(DOMAIN, VersionedJson.print(this));
    }

    /** Has the commit remove what writers have recorded, if any have. It must then write the table's progress. */
    public static boolean end(Snapshot table, Commit commit) {
        Optional<Sharing> sharing = in(table);
        sharing.ifPresent(ended -> Share.allOf(ended.writers)
                .forEach(share -> commit.vacating(share).removeDomain(share.domain(Progress.DOMAIN))));
        commit.removeDomain(DOMAIN);
        return sharing.isPresent();
    }

    /** How far the table has come as a whole: as far as its slowest writer, in each partition. */
    Progress together(Snapshot table, Progress began) {
        if (generation != began.generation()) {
            return began;
        }
        List<Share> shares = Share.allOf(writers);
        List<Progress> all = shares.stream()
                .map(share -> Progress.own(table, share).orElse(began))
                .toList();
        Map<String, List<Cursor>> slowest = new TreeMap<>();
        began.flows().forEach((flow, cursors) -> slowest.put(flow, slowestOf(all, flow)));
        List<Lead> leads = new ArrayList<>(began.leads());
        for (Share share : shares) {
            all.get(share.index())
                    .flows()
                    .forEach((flow, cursors) -> cursors.forEach(cursor -> leads.add(Lead.of(share, flow, cursor))));
        }
        Loading last = Collections.min(all, Comparator.comparingLong(Sharing::offsetsOf))
                .loaded();
        return new Progress(
                        generation,
                        all.stream().mapToLong(Progress::version).min().orElseThrow(),
                        slowest,
                        all.stream()
                                .map(Progress::deletes)
                                .reduce(Horizon::joining)
                                .orElseThrow(),
                        all.stream()
                                .map(Progress::events)
                                .reduce(Horizon::joining)
                                .orElseThrow(),
                        null,
                        began.replayed(),
                        leads)
                .with(last.among(all.stream().map(Progress::loaded).toList()));
    }

    private static List<Cursor> slowestOf(List<Progress> all, String flow) {
        Map<String, Cursor> slowest = new TreeMap<>();
        all.stream()
                .flatMap(progress -> progress.cursorsOf(flow).stream())
                .forEach(cursor -> slowest.merge(
                        cursor.partitionName(),
                        cursor,
                        BinaryOperator.minBy(Comparator.comparingLong(Cursor::nextOffset))));
        return List.copyOf(slowest.values());
    }

    private static long offsetsOf(Progress progress) {
        return progress.flows().entrySet().stream()
                .filter(flow -> !flow.getKey().equals(ROUTED))
                .flatMap(flow -> flow.getValue().stream())
                .mapToLong(Cursor::nextOffset)
                .sum();
    }
}
