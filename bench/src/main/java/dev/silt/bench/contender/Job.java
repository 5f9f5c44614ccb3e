package dev.silt.bench.contender;

/** What a contender is asked to do with a topic. */
public record Job(boolean history, Pace pace) {
    public static final int BATCH_CHANGES = 100_000;

    /** Spark limits a batch in messages, and a tombstone follows the tenth of the changes that are deletes. */
    public static final int BATCH_MESSAGES = BATCH_CHANGES + BATCH_CHANGES / 10;

    /** How the topic is cut into batches, and whether the process ends. */
    public enum Pace {
        /** All that the topic holds, in batches of the contender's choice. */
        FREE,
        /** All that the topic holds, in batches of {@link #BATCH_CHANGES}. */
        BATCHES,
        /** Until stopped, committing as often as the contender does by default. */
        CONTINUOUS
    }
}
