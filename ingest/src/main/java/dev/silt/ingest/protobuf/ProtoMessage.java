package dev.silt.ingest.protobuf;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A message type, by its full name.
 *
 * @param nested the full names of the messages declared in it, which message indexes count
 */
record ProtoMessage(String name, List<Field> fields, List<String> nested, boolean mapEntry) {
    static final int NO_ONEOF = -1;

    enum Label {
        /** Absent means zero. */
        IMPLICIT,
        OPTIONAL,
        REQUIRED,
        REPEATED
    }

    /**
     * @param type as it is written, to be looked up from {@code scope}
     * @param oneof which of the message's oneofs it belongs to
     * @param parameters those of Confluent's option {@code field_meta}
     */
    record Field(
            String name,
            int number,
            Label label,
            String type,
            String scope,
            int oneof,
            boolean group,
            Map<String, String> parameters) {}

    static Field plainField(String name, int number, String type, String scope) {
        return new Field(name, number, Label.IMPLICIT, type, scope, NO_ONEOF, false, Map.of());
    }

    ProtoMessage with(Field extension) {
        return new ProtoMessage(
                name, Stream.concat(fields.stream(), Stream.of(extension)).toList(), nested, mapEntry);
    }
}
