package dev.silt.spec.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Delta table and the flows that feed it. */
public record Table(
        String name,
        @Nullable String comment,
        Map<String, String> properties,
        List<String> partitionBy,
        boolean resetAllowed,
        History history,
        BatchLimits batchLimits,
        List<ApplyChanges> flows,
        Locations locations) {

    public String quarantineName() {
        return name + "_quarantine";
    }
}
