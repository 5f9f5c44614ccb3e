package dev.silt.ingest.kafka;

import dev.silt.core.error.UserError;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** The ways in which a partition can fail to hold what a flow needs, each with its remedy. */
final class Gaps {
    private static final String REBUILD = "rebuild the table from what the source holds now with --full-refresh and"
            + " --force (and start_from: earliest if the topic's start has expired).";

    private Gaps() {}

    /** Why a flow cannot read from {@code from} on, having read up to {@code reached}. */
    static Optional<String> between(TopicPartition partition, long from, long reached, OffsetRange held) {
        if (from < held.start()) {
            return Optional.of("Offsets " + from + " to " + (held.start() - 1) + " of " + place(partition)
                    + " have expired or were deleted");
        }
        if (reached > held.end()) {
            return Optional.of("The table has read " + place(partition) + " up to offset " + reached
                    + ", but its log ends at " + held.end());
        }
        return Optional.empty();
    }

    static String rewritten(TopicPartition partition, long offset) {
        return "The log of " + place(partition) + " was cut back to before offset " + offset
                + ", which the table has reached";
    }

    static UserError lost(String gap) {
        return new UserError(gap, "Changes may be missing. Have the producer send its rows again, then " + REBUILD);
    }

    static UserError foreign(String mismatch) {
        return new UserError(
                mismatch, "Point the pipeline at the cluster that holds the original topic, or " + REBUILD);
    }

    static UserError expiredStart(String gap) {
        return new UserError(
                gap + ", so the table would lack the rows that they held",
                "Set start_from to earliest, latest or a timestamp to accept that.");
    }

    static UserError denied(String topic) {
        return new UserError("Kafka denies access to topic " + topic, "Grant Silt's user Describe and Read on it.");
    }

    private static String place(TopicPartition partition) {
        return "topic " + partition.topic() + ", partition " + partition.partition();
    }
}
