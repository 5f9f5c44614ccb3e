package dev.silt.capture.store;

import com.google.common.hash.Hashing;
import dev.silt.core.change.TableName;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Stream;

/** The topics of one database source. A table's is named as Debezium would name it. */
public record TopicNames(String prefix) {
    private static final int MAX_LENGTH = 249;

    public String state() {
        return prefix + ".silt-state";
    }

    public String schemas() {
        return prefix + ".silt-schemas";
    }

    /**
     * A name that has to be altered, or that Kafka or a file system could take for one of the others, gets a hash of the
     * table's.
     */
    public String of(TableName table, Collection<String> others) {
        String wanted = prefix + "." + table;
        String legal = wanted.replaceAll("[^\\w.-]", "_");
        boolean clashes = Stream.concat(others.stream(), Stream.of(state(), schemas()))
                .anyMatch(other -> folded(other).equals(folded(legal)));
        if (legal.equals(wanted) && legal.length() <= MAX_LENGTH && !clashes) {
            return legal;
        }
        String suffix = "-"
                + Hashing.sha256()
                        .hashString(table.schema() + "\0" + table.table(), StandardCharsets.UTF_8)
                        .toString()
                        .substring(0, 8);
        return legal.substring(0, Math.min(legal.length(), MAX_LENGTH - suffix.length())) + suffix;
    }

    private static String folded(String topic) {
        return topic.replace('.', '_').toLowerCase(Locale.ROOT);
    }
}
