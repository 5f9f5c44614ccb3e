package dev.silt.spec.keys;

import dev.silt.spec.option.Block;
import java.util.Map;
import java.util.TreeMap;

/** A name must suit both a folder and Spark's catalog, and neither can be relied on to tell case apart. */
final class Names {
    private static final String FORM = "[A-Za-z0-9]\\w{0,127}";
    private static final String FORM_IN_WORDS = "a letter or digit, then up to 127 letters, digits and '_'";

    private Names() {}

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
