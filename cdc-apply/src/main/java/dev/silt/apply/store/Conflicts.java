package dev.silt.apply.store;

import dev.silt.table.log.CommitConflict;

/** Repeats work whose commit lost a race. */
public final class Conflicts {
    private static final int ATTEMPTS = 20;

    private Conflicts() {}

    public static void retry(Runnable onConflict, Runnable work) {
        for (int attempt = 1; ; attempt++) {
            try {
                work.run();
                return;
            } catch (CommitConflict conflict) {
                if (attempt == ATTEMPTS) {
                    throw conflict;
                }
                onConflict.run();
            }
        }
    }
}
