package dev.silt.bench;

import dev.silt.service.cli.Silt;
import java.nio.file.Path;
import java.util.List;

/** Starts Silt's command line from the tests' classes. */
public final class TestLauncher {
    public static final List<String> WORDS = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of(System.getProperty("silt.root"), "config/jvm.options"),
            "-Xmx768m",
            "@" + Path.of(System.getProperty("silt.root"), "config", "jvm-test.options"),
            "-cp",
            System.getProperty("java.class.path"),
            Silt.class.getName());

    private TestLauncher() {}
}
