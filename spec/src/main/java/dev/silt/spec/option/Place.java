package dev.silt.spec.option;

import dev.silt.spec.yaml.Node;
import dev.silt.spec.yaml.Problems;
import dev.silt.spec.yaml.Variables;
import java.util.Map;
import java.util.Optional;

/** The dotted path of the value being read, with what reading it needs. */
public record Place(String path, Variables variables, Problems problems) {

    public Place child(String key) {
        return new Place(path.isEmpty() ? shown(key) : path + "." + shown(key), variables, problems);
    }

    /** With no space after its colon, a key runs on into its value, which may be a secret. */
    public static String shown(String key) {
        return key.replaceFirst("(?s)([:=]).+", "$1...");
    }

    /** Records a problem, given as the rest of a sentence that starts with the path. */
    <T> Optional<T> refuse(Node node, String predicate) {
        problems.add(node.location(), (path.isEmpty() ? "The file" : path) + " " + predicate);
        return Optional.empty();
    }

    /** The entries of a mapping, of which an empty value has none. */
    Optional<Map<String, Node>> entries(Node node) {
        if (node instanceof Node.Mapping mapping) {
            return Optional.of(mapping.entries());
        }
        return node instanceof Node.Empty
                ? Optional.of(Map.of())
                : refuse(node, "must be a mapping: 'key: value' lines, indented under it.");
    }
}
