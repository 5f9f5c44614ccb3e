package dev.silt.core.change;

/** Makes a bad record of a message whose old row was asked for. The message is a clause that can follow a colon. */
public final class UndecodableRow extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UndecodableRow(String reason) {
        super(reason);
    }
}
