package dev.silt.ingest.registry;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.ingest.json.BadMessage;
import dev.silt.spec.model.SchemaStore;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Fetches a schema with its references, from the first of a registry's URLs that has it. It blocks. */
final class RegistryClient {
    private static final int MAX_REFERENCES = 256;
    private static final int MAX_CHARACTERS = 2 * Endpoint.MAX_ANSWER_BYTES;

    private final SchemaStore.Registry registry;
    private volatile int lastGood;

    RegistryClient(SchemaStore.Registry registry) {
        this.registry = registry;
    }

    RegisteredSchema fetch(SchemaId id) throws RegistryFault {
        JsonNode schema = get(id.path());
        Map<String, String> references = new LinkedHashMap<>();
        try {
            addReferences(schema, new HashSet<>(), references);
        } catch (RegistryFault fault) {
            // The schema itself is there, so this must not pass for an unknown id.
            throw new RegistryFault(fault.problem() + ", while fetching the references of " + id, fault.remedy());
        }
        return new RegisteredSchema(schema.path("schemaType").asText("AVRO"), textOf(schema), references);
    }

    private void addReferences(JsonNode schema, Set<String> seen, Map<String, String> texts) throws RegistryFault {
        for (JsonNode reference : schema.path("references")) {
            String name = reference.path("name").asText();
            if (!seen.add(name)) {
                continue;
            }
            if (seen.size() > MAX_REFERENCES
                    || texts.values().stream().mapToInt(String::length).sum() > MAX_CHARACTERS) {
                throw new BadMessage("it has more than " + MAX_REFERENCES + " references, or more than "
                        + MAX_CHARACTERS + " characters in them");
            }
            String subject = URLEncoder.encode(reference.path("subject").asText(), StandardCharsets.UTF_8)
                    .replace("+", "%20");
            // Old messages may need a version that has been soft-deleted since.
            JsonNode referred = get("/subjects/" + subject + "/versions/"
                    + reference.path("version").asInt() + "?deleted=true");
            addReferences(referred, seen, texts);
            texts.put(name, textOf(referred));
        }
    }

    private JsonNode get(String path) throws RegistryFault {
        List<Endpoint> endpoints = Endpoint.of(registry);
        RegistryFault telling = null;
        int first = lastGood;
        for (int tried = 0; tried < endpoints.size(); tried++) {
            int place = (first + tried) % endpoints.size();
            try {
                JsonNode schema = endpoints
                        .get(place)
                        .get(path, answer -> answer.path("schema").isTextual());
                lastGood = place;
                return schema;
            } catch (RegistryFault fault) {
                telling = telling == null || fault.absent() ? fault : telling;
            }
        }
        throw requireNonNull(telling);
    }

    private static String textOf(JsonNode schema) {
        return schema.path("schema").asText();
    }
}
