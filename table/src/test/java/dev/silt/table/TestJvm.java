package dev.silt.table;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts further JVMs from the classes of this one, with the tests' options. */
public final class TestJvm {
    public static final Path OPTIONS = Path.of(System.getProperty("silt.root"), "config", "jvm-test.options");

    private TestJvm() {}

    public static List<String> command(List<String> options, Class<?> main, String... arguments) {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + OPTIONS.resolveSibling("jvm.options"),
                "@" + OPTIONS));
        words.addAll(options);
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        words.addAll(List.of(arguments));
        return words;
    }
}
