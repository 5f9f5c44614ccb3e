package dev.silt.service;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that ship inside the jar. */
public final class Resources {
    private Resources() {}

    /** Copies a file from beside a class, and fails if the target exists. */
    public static Path copy(Class<?> owner, String name, Path target) throws IOException {
        try (InputStream content = requireNonNull(owner.getResourceAsStream(name), name)) {
            Files.copy(content, target);
            return target;
        }
    }
}
