package dev.silt.spec.model;

/** A line of a pipeline file. */
public record Location(String file, int line) {
    @Override
    public String toString() {
        return file + ":" + line;
    }
}
