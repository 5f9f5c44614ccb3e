package dev.silt.ingest.registry;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.spec.model.SchemaStore;
import java.util.ArrayList;
import java.util.List;

/** Tries a registry's settings before anything depends on them. */
public final class RegistryCheck {
    private RegistryCheck() {}

    /** One text for each URL that does not answer as it should, with the fix. */
    public static List<String> problems(SchemaStore.Registry registry) {
        List<Endpoint> endpoints;
        try {
            endpoints = Endpoint.of(registry);
        } catch (RegistryFault malformed) {
            return List.of(requireNonNull(malformed.getMessage()));
        }
        List<String> problems = new ArrayList<>();
        for (Endpoint endpoint : endpoints) {
            try {
                endpoint.get("/subjects?limit=1", JsonNode::isArray);
            } catch (RegistryFault fault) {
                problems.add(requireNonNull(fault.getMessage()));
            }
        }
        return problems;
    }
}
