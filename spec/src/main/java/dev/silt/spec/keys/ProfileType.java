package dev.silt.spec.keys;

import dev.silt.spec.option.Place;
import dev.silt.spec.option.Section;
import dev.silt.spec.option.ValueType;
import dev.silt.spec.yaml.Node;
import java.util.Map;
import java.util.Optional;

/** A profile: any part of the pipeline. It is checked in full only once it is laid over the rest. */
record ProfileType(Section allowed) implements ValueType<Node> {

    @Override
    public Optional<Node> read(Node node, Place place) {
        allowed.checkKeys(node, place);
        return Optional.of(node);
    }

    @Override
    public String label() {
        return "any key but `profiles`";
    }

    @Override
    public Map<String, Object> jsonSchema() {
        return Map.of("type", "object", "propertyNames", Map.of("enum", allowed.keys()));
    }
}
