package dev.silt.apply.store;

import dev.silt.table.log.CommitConflict;
import java.util.function.LongSupplier;

/** Repeats work whose commit lost a race. */
public final class Conflicts {
    private static final int ATTEMPTS = 20;

    private Conflicts() {}

    public static void retry(Runnable onConflict, Runnable work) {
        retryFor(onConflict, () -> {
            work.run();
            return 0;
        });
    }

    public static long retryFor(Runnable onConflict, LongSupplier work) {
        for (int attempt = 1; ; attempt++) {
            try {
                return work.getAsLong();
            } catch (CommitConflict conflict) {
                if (attempt == ATTEMPTS) {
                    throw conflict;
                }
                onConflict.run();
            }
        }
    }
}
