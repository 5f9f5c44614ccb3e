package dev.silt.spec.option;

import dev.silt.spec.yaml.Node;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A kind of value: how it is read, and how the reference and the JSON Schema describe it. */
public interface ValueType<T> {

    /** Empty only after a problem has been recorded. */
    Optional<T> read(Node node, Place place);

    /** Checks the keys alone, for a profile that is not in use: its variables need not be set here. */
    default void checkKeys(Node node, Place place) {}

    /** A few words of Markdown. */
    String label();

    Map<String, Object> jsonSchema();

    /** The sections that values of this type are made of. */
    default Stream<Section> sections() {
        return Stream.empty();
    }
}
