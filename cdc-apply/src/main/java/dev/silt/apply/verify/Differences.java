package dev.silt.apply.verify;

import java.util.List;

/**
 * How a replica differs from its source.
 *
 * @param sourceRows those that the replica should have
 * @param changedMeanwhile the keys that differ because they have changes which the compared version had not applied
 * @param examples the first few keys, each with what is wrong
 */
public record Differences(
        long sourceRows, long missing, long extra, long different, long changedMeanwhile, List<String> examples) {
    public long count() {
        return missing + extra + different;
    }
}
