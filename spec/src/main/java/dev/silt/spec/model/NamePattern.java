package dev.silt.spec.model;

import dev.silt.core.change.TableName;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table's name in which {@code *} stands for any text. Without a dot it matches in every schema. Case counts. */
public final class NamePattern {
    private final String text;
    private final Pattern pattern;

    public NamePattern(String text) {
        this.text = text;
        this.pattern = Pattern.compile(regex(), Pattern.DOTALL);
    }

    /** For {@code schema.table}. It holds no comma, which would part it in a list. */
    public String regex() {
        return (text.contains(".") ? "" : "(?:.*\\.)?") + regexOf(text);
    }

    static String regexOf(String glob) {
        return glob.codePoints()
                .mapToObj(point -> point == '*'
                        ? ".*"
                        : Character.isLetterOrDigit(point) || point == '_'
                                ? Character.toString(point)
                                : "\\x{" + Integer.toHexString(point) + "}")
                .collect(Collectors.joining());
    }

    public boolean matches(TableName table) {
        return pattern.matcher(table.toString()).matches();
    }

    public boolean hasWildcard() {
        return text.contains("*");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NamePattern that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
