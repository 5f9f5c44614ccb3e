package dev.silt.spec.keys;

import dev.silt.core.change.TableName;
import dev.silt.spec.option.Block;
import dev.silt.spec.query.Namespace;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A name must suit both a folder and Spark's catalog, and neither can be relied on to tell case apart. */
final class Names {
    private static final String FORM = "[A-Za-z0-9]\\w{0,127}";
    private static final String FORM_IN_WORDS = "an ASCII letter or digit, then up to 127 letters, digits and '_'";

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(schema|table)}");

    private Names() {}

    /** A source table's name by a pattern. One that cannot be used is made plain, and kept apart by a digest. */
    static String fill(String pattern, TableName table) {
        String wanted = PLACEHOLDER
                .matcher(pattern)
                .replaceAll(part ->
                        Matcher.quoteReplacement(part.group(1).equals("schema") ? table.schema() : table.table()));
        if (wanted.matches(FORM) && !wanted.equalsIgnoreCase(Namespace.EVENT_LOG)) {
            return wanted;
        }
        String plain = StringUtils.strip(StringUtils.stripAccents(wanted).replaceAll("\\W+", "_"), "_");
        return withDigest(plain.isEmpty() ? "table" : StringUtils.left(plain, 100), wanted);
    }

    /** Whether {@link #fill} gives this name, in any case, for some table or other. */
    static boolean couldFill(String pattern, String name) {
        return name.matches("(?i)" + PLACEHOLDER.matcher(pattern).replaceAll(".*") + "|.*_\\p{XDigit}{8}");
    }

    /** Names made with this are in storage and in databases, so it must not change. */
    static String withDigest(String plain, String original) {
        return plain + "_"
                + UUID.nameUUIDFromBytes(original.getBytes(StandardCharsets.UTF_8))
                        .toString()
                        .substring(0, 8);
    }

    static void check(Map<String, Block> named) {
        Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        named.forEach((name, block) -> {
            String rival = seen.putIfAbsent(name, name);
            if (!name.matches(FORM)) {
                block.refuse("has a name that cannot be used. Write " + FORM_IN_WORDS + ".");
            } else if (rival != null) {
                block.refuse("differs from '" + rival + "' only in case. Rename one.");
            }
        });
    }
}
