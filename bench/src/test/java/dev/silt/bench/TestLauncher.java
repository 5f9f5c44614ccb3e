package dev.silt.bench;

import dev.silt.service.cli.Silt;
import dev.silt.table.TestJvm;
import java.util.List;

/** Starts Silt's command line from the tests' classes. */
public final class TestLauncher {
    public static final List<String> WORDS = TestJvm.command(List.of("-Xmx768m"), Silt.class);

    private TestLauncher() {}
}
