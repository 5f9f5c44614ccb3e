package dev.silt.table.index;

import java.nio.file.Path;

/** The local index failed. The table is unharmed, since the index is only a cache of it. */
public final class IndexFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    IndexFailure(Path folder, Exception cause) {
        super("The key index in " + folder + " failed: " + cause.getMessage(), cause);
    }
}
