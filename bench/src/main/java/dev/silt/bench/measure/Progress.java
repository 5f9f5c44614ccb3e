package dev.silt.bench.measure;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Progress lines on stderr, each with the time since the start. */
public final class Progress {
    private static final long START_NANOS = System.nanoTime();

    private Progress() {}

    @FormatMethod
    public static void say(String format, Object... arguments) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - START_NANOS);
        System.err.printf(
                "[%02d:%02d] %s%n", seconds / 60, seconds % 60, String.format(Locale.ROOT, format, arguments));
    }
}
