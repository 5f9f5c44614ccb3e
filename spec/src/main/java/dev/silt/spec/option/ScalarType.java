package dev.silt.spec.option;

import dev.silt.core.error.UserError;
import dev.silt.spec.yaml.Node;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/**
 * A single value.
 *
 * @param expected completes "must be"
 * @param parser empty for text of the wrong form; throws {@link IllegalArgumentException} when it can say more
 * @param secret whether the text may hold a password, so that no error quotes it
 */
public record ScalarType<T>(
        String label,
        String expected,
        Map<String, Object> jsonSchema,
        Function<String, Optional<T>> parser,
        boolean secret)
        implements ValueType<T> {

    public ScalarType(
            String label, String expected, Map<String, Object> jsonSchema, Function<String, Optional<T>> parser) {
        this(label, expected, jsonSchema, parser, false);
    }

    @Override
    public Optional<T> read(Node node, Place place) {
        if (!(node instanceof Node.Scalar scalar)) {
            String found = node instanceof Node.Empty ? "has no value" : "holds several values";
            return place.refuse(node, found + ", but must be " + expected + ".");
        }
        String written = scalar.written();
        String text;
        try {
            text = place.variables().expand(written);
        } catch (UserError | IllegalArgumentException unresolved) {
            return place.refuse(node, "cannot be filled in. " + unresolved.getMessage());
        }
        String detail = "";
        try {
            Optional<T> value = parser.apply(text);
            if (value.isPresent()) {
                return value;
            }
        } catch (IllegalArgumentException explained) {
            // A parser's message may quote its input, and what a variable holds may be a secret.
            detail = text.equals(written) ? " " + explained.getMessage() : "";
        }
        return place.refuse(
                node, (secret ? "" : "is '" + shown(written) + "', but ") + "must be " + expected + "." + detail);
    }

    /** Drops what follows the scheme of a URL, where credentials stand. */
    private static String shown(String written) {
        return StringUtils.abbreviate(written.replaceFirst("(?s)://.*", "://..."), 60);
    }
}
