package dev.silt.ingest.order;

import dev.silt.core.change.LogPosition;
import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What one flow remembers of a partition's earlier messages. It is committed with the cursor, as text. */
public final class PartitionMemory {
    /** One unnamed table's log, then the deleted key. */
    private static final String FIRST_VERSION = "1:";

    /** The values that {@link #save} lists, then each table's hash and log. */
    private static final String VERSION = "2:";

    private static final int LEADING_VALUES = 7;
    private static final int RADIX = Character.MAX_RADIX;

    private final String topic;
    private final FlowMemory flow;
    private final TablesSeen tables = new TablesSeen();
    private long deletedKey;
    private long passedDeletedKey;

    // The table whose message is being delivered.
    private @Nullable TableName name;
    private long table;
    private @Nullable LogMemory log;

    public PartitionMemory(String saved, String topic, FlowMemory flow) {
        this.topic = topic;
        this.flow = flow;
        if (!saved.isEmpty()) {
            load(saved);
        }
        flow.add(topic, tables);
    }

    public String save() {
        if (tables.taken.isEmpty() && tables.passed == 0 && !tables.more) {
            return "";
        }
        LongStream leading = LongStream.of(
                deletedKey,
                passedDeletedKey,
                tables.passed,
                tables.more ? 1 : 0,
                tables.namesake ? 1 : 0,
                tables.truncateMicros,
                tables.truncatedTable);
        LongStream logs = tables.taken.entrySet().stream()
                .flatMapToLong(entry -> LongStream.concat(
                        LongStream.of(entry.getKey()), entry.getValue().save()));
        return LongStream.concat(leading, logs)
                .mapToObj(value -> Long.toUnsignedString(value, RADIX))
                .collect(Collectors.joining(",", VERSION, ""));
    }

    /** The next calls are about this table. Throws if it is a second one that nobody has asked to merge. */
    public void enter(TableName next, SourceRecord record) {
        if (next.equals(name)) {
            return;
        }
        long hash = Hashes.of(next);
        if (!tables.taken.containsKey(hash)) {
            flow.requireWelcome(topic, next, record);
            LogMemory unnamed = tables.taken.remove(0L);
            tables.taken.put(hash, unnamed == null ? new LogMemory() : unnamed);
            tables.namesake |= TableNames.isNamedAfter(topic, next);
        }
        name = next;
        table = hash;
        log = tables.taken.get(hash);
    }

    /** Throws, and remembers nothing, when the position cannot be compared with the earlier ones. */
    public LogPosition place(SourcePosition given, SourceRecord record) {
        return log().place(given, record);
    }

    /** Remembers a change, or says why it cannot be applied with certainty. */
    public @Nullable String admit(Operation operation, boolean hasPosition, long commitMicros, SourceRecord record) {
        log();
        if (operation == Operation.TRUNCATE) {
            return flow.truncate(tables, table, hasPosition, commitMicros);
        }
        if (operation == Operation.DELETE) {
            deletedKey = Hashes.ofKey(record);
        } else if (deletedKey != 0 || passedDeletedKey != 0) {
            long key = Hashes.ofKey(record);
            deletedKey = deletedKey == key ? 0 : deletedKey;
            passedDeletedKey = passedDeletedKey == key ? 0 : passedDeletedKey;
        }
        return flow.doubtAbout(tables, table, hasPosition, commitMicros);
    }

    /** Whether the latest delete that the flow took was of this key, with no upsert of it since. */
    public boolean wasJustDeleted(SourceRecord record) {
        return deletedKey != 0 && deletedKey == Hashes.ofKey(record);
    }

    /** Notes a change to a table that the flow does not take. The key is 0 unless the change is a delete. */
    public void pass(TableName other, long otherHash, long keyDeleted) {
        if (tables.passed == 0) {
            tables.passed = otherHash;
            tables.namesake |= TableNames.isNamedAfter(topic, other);
        }
        tables.more |= tables.passed != otherHash;
        if (keyDeleted != 0) {
            passedDeletedKey = keyDeleted;
        }
    }

    /** Whether a tombstone follows a delete that the flow has passed over. Only one can. */
    public boolean passTombstone(long key) {
        boolean follows = passedDeletedKey == key;
        if (follows) {
            passedDeletedKey = 0;
        }
        return follows;
    }

    /** For a flow that may not have read the messages that show it. */
    public void topicIsShared() {
        tables.more = true;
    }

    public FlowMemory.Owner topicOwner() {
        return flow.ownerOf(topic);
    }

    /** Whether {@link #enter} would take this table. */
    public boolean wouldEnter(TableName other) {
        return flow.mayBeOf(topic, other);
    }

    /** A message that names no table is taken for one of the same table as those before it. */
    private LogMemory log() {
        if (log == null) {
            table = tables.taken.keySet().stream().findFirst().orElse(0L);
            log = tables.taken.computeIfAbsent(table, unnamed -> new LogMemory());
        }
        return log;
    }

    private void load(String saved) {
        long[] all = valuesOf(saved);
        PrimitiveIterator.OfLong values = Arrays.stream(all).iterator();
        int perTable = LogMemory.SAVED_VALUES + 1;
        if (saved.startsWith(FIRST_VERSION) && all.length == perTable) {
            tables.taken.put(0L, new LogMemory(values));
            deletedKey = values.nextLong();
            return;
        }
        if (!saved.startsWith(VERSION) || all.length % perTable != LEADING_VALUES) {
            throw unknownForm();
        }
        deletedKey = values.nextLong();
        passedDeletedKey = values.nextLong();
        tables.passed = values.nextLong();
        tables.more = values.nextLong() != 0;
        tables.namesake = values.nextLong() != 0;
        tables.truncateMicros = values.nextLong();
        tables.truncatedTable = values.nextLong();
        while (values.hasNext()) {
            tables.taken.put(values.nextLong(), new LogMemory(values));
        }
    }

    private static long[] valuesOf(String saved) {
        try {
            return Arrays.stream(saved.substring(saved.indexOf(':') + 1).split(",", -1))
                    .mapToLong(digits -> Long.parseUnsignedLong(digits, RADIX))
                    .toArray();
        } catch (NumberFormatException notDigits) {
            throw unknownForm();
        }
    }

    private static UserError unknownForm() {
        return new UserError(
                "The table's source cursor has a form that this version of Silt does not know",
                "Run the version that wrote the table, or rebuild it with --full-refresh.");
    }
}
