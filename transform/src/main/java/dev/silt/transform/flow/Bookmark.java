package dev.silt.transform.flow;

import static java.util.Objects.requireNonNull;

import dev.silt.core.change.Cursor;
import dev.silt.core.json.VersionedJson;
import dev.silt.transform.read.Input;
import dev.silt.transform.steps.Moment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How far a flow has come, as its cursor holds it. Its fields are part of the storage format.
 *
 * @param id names the flow's subfolder, from its first batch until its table is rebuilt
 * @param batch the number of the last batch; that of the snapshot, where the flow gives snapshots
 * @param fingerprint of the query that gave the batch
 * @param state what the query remembers between batches, or the digest of a view's steps; empty for nothing
 * @param varies whether a view's query depends on chance or on the time of day
 * @param inputs what the batch read, by each input's key
 * @param rows how many rows the flow has passed to a sink on the driver once the batch is through
 * @param moment what the clock showed to a view that depends on it
 */
public record Bookmark(
        String id,
        long batch,
        String fingerprint,
        String state,
        boolean varies,
        Map<String, Position> inputs,
        long rows,
        @Nullable Moment moment) {
    static final String OWNER = "spark";
    private static final String PARTITION = "query";

    /**
     * What a batch read of one input.
     *
     * @param after the version that a stream had read before, and -1 where the whole table was read
     * @param columns a hash of the table's schema
     */
    public record Position(String tableId, long after, long version, long columns) {
        static Position of(Input input, long after, long version) {
            return new Position(input.table().tableId(), after, version, input.columnsHash());
        }
    }

    static Optional<Cursor> cursorIn(List<Cursor> cursors) {
        return cursors.stream()
                .filter(cursor -> cursor.clusterId().equals(OWNER))
                .findFirst();
    }

    static Bookmark of(Cursor cursor) {
        return VersionedJson.parse(cursor.decoderState(), "The flow's cursor", Bookmark.class);
    }

    static Map<String, Position> wholeOf(List<Input> inputs) {
        Map<String, Position> positions = new TreeMap<>();
        inputs.forEach(input -> positions.put(input.key(), Position.of(input, -1, input.version())));
        return positions;
    }

    Position positionOf(Input input) {
        return requireNonNull(inputs.get(input.key()));
    }

    Bookmark withRows(long total) {
        return new Bookmark(id, batch, fingerprint, state, varies, inputs, total, moment);
    }

    Cursor cursor(long offset) {
        return new Cursor(OWNER, PARTITION, id, 0, 0, offset, VersionedJson.print(this));
    }
}
