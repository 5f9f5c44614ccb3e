package dev.silt.ingest.format;

import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decodes runs of one source's messages, for all the flows that agree on its columns. One thread uses it. */
public interface RunDecoder {

    /** Takes on a flow whose table has these columns, or returns false if it needs a decoder of its own. */
    boolean admit(Optional<RowShape> known);

    /**
     * Gives one result for each message of a run that is about to be delivered.
     *
     * @param inHand all that has been fetched, for a decoder that infers types
     * @throws SchemaUnavailable if the run has to wait
     */
    List<Decoded> decode(List<SourceRecord> run, Supplier<Stream<SourceRecord>> inHand);
}
