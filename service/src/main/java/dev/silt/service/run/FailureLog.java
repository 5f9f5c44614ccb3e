package dev.silt.service.run;

import dev.silt.service.Console;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** Prints a failure once, however many tables it stops. */
final class FailureLog {
    private final Console console;
    private final Set<Throwable> reported = Collections.newSetFromMap(new WeakHashMap<>());

    FailureLog(Console console) {
        this.console = console;
    }

    synchronized void report(Throwable cause, String message) {
        if (reported.add(cause)) {
            console.progress(message);
        }
    }
}
