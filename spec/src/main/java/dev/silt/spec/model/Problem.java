package dev.silt.spec.model;

/** One mistake in a pipeline file, with what to do about it. */
public record Problem(Location location, String message) {
    @Override
    public String toString() {
        return location + ": " + message;
    }
}
