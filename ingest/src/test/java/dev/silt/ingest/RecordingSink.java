package dev.silt.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.BadRecord;
import dev.silt.core.change.Change;
import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.Sweep;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A sink that commits at every advance, keeps what it is given, and notes any breach of the sink's contract. */
public final class RecordingSink implements ChangeSink {
    private final List<RowShape> declared = new ArrayList<>();
    private final List<Sweep> sweeps = new ArrayList<>();
    private final Map<String, Cursor> cursors = new TreeMap<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<BadRecord> rejected = new ArrayList<>();
    private final List<String> breaches = new ArrayList<>();
    private Optional<RowShape> knownShape = Optional.empty();
    private int room = Integer.MAX_VALUE;
    private int inRun;
    private int longestRun;
    private long backlog = -1;
    private @Nullable RuntimeException failure;
    private boolean open = true;

    /** A sink as it is after a restart. */
    public synchronized RecordingSink restarted() {
        RecordingSink next = new RecordingSink();
        next.cursors.putAll(cursors);
        next.knownShape = knownShape;
        return next;
    }

    public synchronized RecordingSink at(Cursor cursor) {
        cursors.put(cursor.partitionName(), cursor);
        return this;
    }

    public synchronized RecordingSink withRoom(int messages) {
        room = messages;
        return this;
    }

    public synchronized void close() {
        open = false;
    }

    public synchronized List<Change> changes() {
        assertThat(breaches).isEmpty();
        return List.copyOf(changes);
    }

    /** Each change's values, as text. */
    public List<String> rows() {
        return changes().stream().map(change -> valuesOf(change).toString()).toList();
    }

    public synchronized List<String> reasons() {
        return rejected.stream().map(BadRecord::reason).toList();
    }

    public synchronized int longestRun() {
        return longestRun;
    }

    public synchronized long backlog() {
        return backlog;
    }

    public synchronized String failure() {
        return failure == null ? "" : failure.toString();
    }

    public static Map<String, Object> valuesOf(Change change) {
        return fieldsOf(change.row(), change.shape().schema());
    }

    @Override
    public synchronized List<Cursor> committed() {
        return List.copyOf(cursors.values());
    }

    @Override
    public synchronized Optional<RowShape> knownShape() {
        return knownShape;
    }

    @Override
    public synchronized int room() {
        return room;
    }

    @Override
    public synchronized void accept(Change change) {
        count();
        changes.add(change);
        knownShape = Optional.of(change.shape());
    }

    @Override
    public synchronized void reject(BadRecord bad) {
        count();
        rejected.add(bad);
    }

    @Override
    public synchronized void declare(RowShape shape) {
        count();
        declared.add(shape);
    }

    @Override
    public synchronized void sweep(Sweep sweep) {
        count();
        sweeps.add(sweep);
    }

    public synchronized List<RowShape> declared() {
        return List.copyOf(declared);
    }

    public synchronized List<Sweep> sweeps() {
        return List.copyOf(sweeps);
    }

    @Override
    public synchronized void advance(Cursor cursor, long remaining) {
        Cursor previous = cursors.put(cursor.partitionName(), cursor);
        if (previous != null
                && previous.topicId().equals(cursor.topicId())
                && previous.nextOffset() > cursor.nextOffset()) {
            breaches.add("the cursor went back to " + cursor);
        }
        inRun = 0;
        backlog = remaining;
    }

    @Override
    public synchronized void begin(List<Cursor> starts, long remaining) {
        starts.forEach(cursor -> advance(cursor, remaining));
    }

    @Override
    public synchronized void fail(RuntimeException cause) {
        failure = cause;
        open = false;
    }

    @Override
    public synchronized boolean isOpen() {
        return open;
    }

    private void count() {
        longestRun = Math.max(longestRun, ++inRun);
        if (inRun > room) {
            breaches.add("a run is longer than the room of " + room);
        }
    }

    private static Map<String, Object> fieldsOf(InternalRow row, StructType type) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (StructField field : type.fields()) {
            values.put(field.name(), plain(row.get(values.size(), field.dataType()), field.dataType()));
        }
        return values;
    }

    private static @Nullable Object plain(@Nullable Object value, DataType type) {
        if (value instanceof InternalRow row) {
            return fieldsOf(row, (StructType) type);
        }
        if (value instanceof ArrayData array) {
            return elementsOf(array, ((ArrayType) type).elementType());
        }
        if (value instanceof MapData map && type instanceof MapType types) {
            return elementsOf(map.keyArray(), types.keyType()) + "->" + elementsOf(map.valueArray(), types.valueType());
        }
        if (value instanceof Long micros && !(type instanceof LongType)) {
            return Instant.EPOCH
                    .plus(micros, java.time.temporal.ChronoUnit.MICROS)
                    .toString();
        }
        if (value instanceof Integer days && type instanceof DateType) {
            return LocalDate.ofEpochDay(days).toString();
        }
        if (value instanceof Decimal decimal) {
            return decimal.toJavaBigDecimal().toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        return value instanceof UTF8String ? value.toString() : value;
    }

    private static List<Object> elementsOf(ArrayData array, DataType type) {
        return Arrays.stream(array.array()).map(element -> plain(element, type)).toList();
    }
}
