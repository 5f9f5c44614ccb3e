package dev.silt.spec.yaml;

import dev.silt.spec.model.InvalidPipeline;
import dev.silt.spec.model.Location;
import dev.silt.spec.model.Problem;
import java.util.ArrayList;
import java.util.List;

/** Collects mistakes, so that the user gets them all at once. */
public final class Problems {
    private final List<Problem> found = new ArrayList<>();

    public void add(Location location, String message) {
        found.add(new Problem(location, message));
    }

    public int count() {
        return found.size();
    }

    /** Throws what was found, if anything was. */
    public void raise() {
        if (!found.isEmpty()) {
            throw new InvalidPipeline(found);
        }
    }
}
