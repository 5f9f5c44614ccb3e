package dev.silt.service;

import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Results go to {@code out}; progress and problems go to {@code err}. */
public record Console(PrintWriter out, PrintWriter err) {

    public void progress(String message) {
        err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + message);
        err.flush();
    }
}
