package dev.silt.apply.flow;

/** A message that a flow can make no event of. */
public final class Unusable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unusable(String reason) {
        super(reason, null, false, false);
    }
}
