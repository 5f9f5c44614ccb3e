package dev.silt.table.keyed;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Waits for work on another thread, and fails as that work did. */
final class Futures {
    private Futures() {}

    static void await(CompletableFuture<?> work) {
        try {
            work.join();
        } catch (CompletionException wrapped) {
            throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
        }
    }
}
