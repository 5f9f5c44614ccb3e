package dev.silt.table.keyed;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Chooses files to rewrite. Only neighbours within a partition are merged, which keeps each file's row numbers rising.
 * A row is rewritten when that at least doubles the size of its file, or frees as many rows as it copies, so the
 * work per row grows with the logarithm of the table's size.
 */
final class CompactionPolicy {
    private static final long TARGET_ROWS = 4_000_000;
    private static final long TARGET_BYTES = 128L << 20;
    private static final int FEWEST_FILES = 12;
    private static final int MOST_FILES = 64;
    private static final int CROWDED_FILES = 100;
    private static final double DEAD_SHARE = 0.5;
    private static final long FEWEST_DEAD_ROWS = 10_000;
    /** A reader pays about as much to open a file as to scan this many rows. */
    private static final long ROWS_PER_FILE = 10_000;

    private CompactionPolicy() {}

    /** The best run of each partition, up to a bounded amount of work. */
    static List<List<StoredFile>> choose(FileSet files) {
        Map<RowFiles.Destination, List<StoredFile>> partitions = new LinkedHashMap<>();
        files.all()
                .forEach(file -> partitions
                        .computeIfAbsent(RowFiles.Destination.beside(file.file()), key -> new ArrayList<>())
                        .add(file));
        List<List<StoredFile>> runs = new ArrayList<>();
        long rows = 0;
        for (List<StoredFile> partition : partitions.values()) {
            List<StoredFile> run = rows < TARGET_ROWS ? bestRun(partition) : List.of();
            if (!run.isEmpty()) {
                runs.add(run);
                rows += run.stream().mapToLong(StoredFile::liveRows).sum();
            }
        }
        return runs;
    }

    private static List<StoredFile> bestRun(List<StoredFile> files) {
        List<StoredFile> best = List.of();
        double bestGain = Double.NEGATIVE_INFINITY;
        for (int from = 0; from < files.size(); from++) {
            long live = 0;
            long dead = 0;
            long largest = 0;
            double bytes = 0;
            for (int to = from; to < Math.min(files.size(), from + MOST_FILES); to++) {
                StoredFile file = files.get(to);
                live += file.liveRows();
                dead += file.file().records() - file.liveRows();
                largest = Math.max(largest, file.liveRows());
                bytes += (double) file.file().size()
                        * file.liveRows()
                        / file.file().records();
                int count = to - from + 1;
                if (count > 1
                        && (live > TARGET_ROWS
                                || bytes > TARGET_BYTES
                                || file.numbers().last()
                                                - files.get(from).numbers().first()
                                        >= Integer.MAX_VALUE)) {
                    break;
                }
                double gain = dead * (1 - DEAD_SHARE) / DEAD_SHARE + count * ROWS_PER_FILE - live;
                boolean merges =
                        count >= FEWEST_FILES && 2 * largest <= live && (gain > 0 || files.size() > CROWDED_FILES);
                boolean worthwhile = merges || (dead >= FEWEST_DEAD_ROWS && dead >= DEAD_SHARE * (live + dead));
                if (worthwhile && gain > bestGain) {
                    bestGain = gain;
                    best = List.copyOf(files.subList(from, to + 1));
                }
            }
        }
        return best;
    }
}
