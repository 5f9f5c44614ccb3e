package dev.silt.table.log;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.error.UserError;

/** The writer that last claimed a table, as the domain {@code silt.owner} records it. */
record Owner(long epoch, String writer) {
    static final String DOMAIN = "silt.owner";
    static final Owner NOBODY = new Owner(0, "");

    private static final int FORMAT = 1;

    static Owner of(Snapshot snapshot) {
        return snapshot.domain(DOMAIN).map(Owner::parse).orElse(NOBODY);
    }

    String toJson() {
        return Json.object()
                .put("format", FORMAT)
                .put("epoch", epoch)
                .put("writer", writer)
                .toString();
    }

    private static Owner parse(String json) {
        JsonNode owner = Json.parse(json);
        if (owner.path("format").asInt() != FORMAT) {
            throw new UserError(
                    "A newer Silt wrote this table (owner format " + owner.path("format") + ")", "Upgrade Silt.");
        }
        return new Owner(owner.path("epoch").asLong(), owner.path("writer").asText());
    }
}
