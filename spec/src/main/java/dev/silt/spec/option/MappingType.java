package dev.silt.spec.option;

import dev.silt.spec.yaml.Node;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Values of one type under names that the user chooses, in the order written. An unreadable value is left out. */
public record MappingType<T>(ValueType<T> value) implements ValueType<Map<String, T>> {

    @Override
    public Optional<Map<String, T>> read(Node node, Place place) {
        return place.entries(node).map(entries -> {
            Map<String, T> values = new LinkedHashMap<>();
            entries.forEach(
                    (name, entry) -> value.read(entry, place.child(name)).ifPresent(read -> values.put(name, read)));
            return Collections.unmodifiableMap(values);
        });
    }

    @Override
    public void checkKeys(Node node, Place place) {
        place.entries(node).orElse(Map.of()).forEach((name, entry) -> value.checkKeys(entry, place.child(name)));
    }

    @Override
    public String label() {
        return "name: " + value.label();
    }

    @Override
    public Map<String, Object> jsonSchema() {
        return Map.of("type", "object", "additionalProperties", value.jsonSchema());
    }

    @Override
    public Stream<Section> sections() {
        return value.sections();
    }
}
