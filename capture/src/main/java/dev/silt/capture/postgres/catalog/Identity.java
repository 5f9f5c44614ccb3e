package dev.silt.capture.postgres.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Where a table's rows come from, as words: the table, its entry in the publication, and the file of each partition. Rows
 * go unseen when a word goes, and come unseen when one appears, unless it has a plus, as a partition that began empty has.
 */
public final class Identity {
    private static final String HARMLESS = "+";

    private Identity() {}

    /** The log has the TRUNCATE of a table, but not that of one partition, which shows only in a new file. */
    public static String of(Relation table, Publication publication) {
        List<String> words = new ArrayList<>(List.of("table" + table.oid()));
        publication.entryOf(table).ifPresent(entry -> words.add(HARMLESS + "entry" + entry.oid()));
        if (table.partitioned()) {
            table.heaps()
                    .forEach(partition -> words.add((partition.attachedWithRows() ? "" : HARMLESS) + partition.file()));
        }
        return String.join(" ", words);
    }

    public static boolean keepsRows(String earlier, String later) {
        Set<String> before = wordsOf(earlier.replace(HARMLESS, ""));
        return wordsOf(later.replace(HARMLESS, "")).containsAll(before)
                && wordsOf(later).stream().allMatch(word -> word.startsWith(HARMLESS) || before.contains(word));
    }

    private static Set<String> wordsOf(String identity) {
        return Set.copyOf(List.of(identity.split(" ")));
    }
}
