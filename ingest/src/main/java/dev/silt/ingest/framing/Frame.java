package dev.silt.ingest.framing;

import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.registry.SchemaId;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A key or value in Confluent's framing, which puts the schema's id before the data or in a header.
 *
 * @param afterId where Protobuf's message indexes stand; the same input as {@code data} unless there is a header
 */
@SuppressWarnings("ReferenceEquality") // The inputs are positions, not values.
record Frame(SchemaId id, BinaryInput afterId, BinaryInput data) {
    static final String KEY_HEADER = "__key_schema_id";
    static final String VALUE_HEADER = "__value_schema_id";

    private static final int NUMBER_BYTES = 1 + Integer.BYTES;
    private static final int GUID_BYTES = 1 + 2 * Long.BYTES;
    private static final byte GLUE = 3;

    /** Null unless the bytes begin with byte 0 and a possible id, or there is a header. */
    static @Nullable Frame of(byte[] bytes, byte @Nullable [] header) {
        if (header == null) {
            if (numberOf(bytes) <= 0) {
                return null;
            }
            BinaryInput data = new BinaryInput(bytes, NUMBER_BYTES, bytes.length);
            return new Frame(new SchemaId(numberOf(bytes), null), data, data);
        }
        BinaryInput data = new BinaryInput(bytes, 0, bytes.length);
        if (numberOf(header) > 0) {
            return new Frame(
                    new SchemaId(numberOf(header), null), new BinaryInput(header, NUMBER_BYTES, header.length), data);
        }
        if (header.length < GUID_BYTES || header[0] != 1) {
            throw new BadMessage("the schema id header is neither byte 0 and an id, nor byte 1 and a GUID");
        }
        ByteBuffer guid = ByteBuffer.wrap(header, 1, GUID_BYTES - 1);
        return new Frame(
                new SchemaId(0, new UUID(guid.getLong(), guid.getLong())),
                new BinaryInput(header, GUID_BYTES, header.length),
                data);
    }

    /** What a value without a frame is likely to be. */
    static String causeOfNone(byte[] value) {
        if (value.length == 0) {
            return "it is empty, which a tombstone is not";
        }
        if (value[0] == '{' || value[0] == '[') {
            return "it looks like JSON, so read it with a JSON format";
        }
        if (value[0] == GLUE) {
            return "it may have the framing of AWS Glue, which is not supported";
        }
        if (value.length > NUMBER_BYTES + Integer.BYTES && value[0] == 0 && numberOf(value) == 0) {
            return "it may have an 8-byte id from Apicurio, whose serializer must be set to Confluent's framing";
        }
        return "its first byte is " + (value[0] & 0xFF)
                + ", so the producer probably does not use a schema registry's serializer";
    }

    boolean hasHeader() {
        return afterId != data;
    }

    private static int numberOf(byte[] bytes) {
        return bytes.length < NUMBER_BYTES || bytes[0] != 0
                ? -1
                : ByteBuffer.wrap(bytes).getInt(1);
    }
}
