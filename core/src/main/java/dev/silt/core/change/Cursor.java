package dev.silt.core.change;

/**
 * How far a flow has read one partition. It is committed with the rows, so its fields are part of the storage format.
 *
 * @param firstOffset where the flow began, which a full refresh needs to be still there
 * @param decoderState what the decoder must remember of earlier messages to read on from {@code nextOffset}
 */
public record Cursor(
        String clusterId,
        String topic,
        String topicId,
        int partition,
        long firstOffset,
        long nextOffset,
        String decoderState) {

    public String partitionName() {
        return topic + ":" + partition;
    }
}
