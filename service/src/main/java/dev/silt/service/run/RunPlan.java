package dev.silt.service.run;

import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Table;
import java.util.List;
import java.util.Set;

/**
 * Which tables a run updates, and how.
 *
 * @param rebuilt the names of those that start again from nothing
 * @param force rebuilds even from a source that has lost messages
 */
public record RunPlan(List<Table> tables, Set<String> rebuilt, boolean force, boolean once) {

    public static RunPlan of(Pipeline pipeline, boolean once) {
        return new RunPlan(pipeline.tables(), Set.of(), false, once);
    }
}
