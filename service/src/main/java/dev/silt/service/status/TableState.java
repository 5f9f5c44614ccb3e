package dev.silt.service.status;

import java.util.Locale;

/** What the last run that had a table is doing with it. */
public enum TableState {
    /** No run has opened it. */
    NEW,
    STARTING,
    RUNNING,
    /** It failed for a reason that may pass, and will be opened again. */
    RETRYING,
    /** It needs the user. */
    FAILED,
    /** The user has mended it, and a run may take it up again. */
    RESUMED,
    STOPPED,
    /** Its process ended without stopping it. */
    INTERRUPTED;

    public boolean isActive() {
        return this == STARTING || this == RUNNING || this == RETRYING;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
