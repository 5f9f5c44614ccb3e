package dev.silt.service.verify;

import dev.silt.apply.verify.Differences;
import dev.silt.service.logs.Console;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Prints what became of each table, as soon as that is known. */
final class Verdicts {
    private final Console console;
    private int agreeing;
    private int differing;
    private int unverified;

    Verdicts(Console console) {
        this.console = console;
    }

    void compared(String table, Differences found) {
        String excused = found.changedMeanwhile() == 0
                ? ""
                : String.format(Locale.ROOT, ", but for %,d that changed meanwhile", found.changedMeanwhile());
        if (found.count() == 0) {
            agreeing++;
            print(String.format(Locale.ROOT, "%s: equal, rows %,d%s", table, found.sourceRows(), excused));
            return;
        }
        differing++;
        print(String.format(
                Locale.ROOT,
                "%s: DIFFERS, rows %,d, missing %,d, extra %,d, with other values %,d",
                table,
                found.sourceRows(),
                found.missing(),
                found.extra(),
                found.different()));
        found.examples().forEach(example -> print("  " + example));
        if (!found.examples().isEmpty() && found.count() > found.examples().size()) {
            print(String.format(
                    Locale.ROOT,
                    "  and %,d more",
                    found.count() - found.examples().size()));
        }
    }

    void unverified(String table, @Nullable String why) {
        unverified++;
        print(table + ": NOT VERIFIED. " + why);
    }

    /** For what can never be compared, and so is no fault. */
    void passedOver(String subject, String why) {
        print(subject + ": not compared. " + why);
    }

    void print(String line) {
        console.out().println(line);
        console.out().flush();
    }

    /** Returns whether all is well. */
    boolean conclude() {
        print("Tables: equal " + agreeing + ", differing " + differing + ", not verified " + unverified + "."
                + (differing > 0
                        ? " 'silt resync' with --tables mends those that differ, but brings back no erased key."
                        : ""));
        return differing + unverified == 0;
    }
}
