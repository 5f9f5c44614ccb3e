package dev.silt.apply.store;

import dev.silt.core.error.UserError;
import dev.silt.spec.model.Table;
import dev.silt.table.log.Snapshot;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a table that queries feed remembers besides its cursors. Its fields are part of the storage format.
 *
 * @param settings for a materialized view, a digest of what shapes its rows besides its query
 */
public record QueryState(Table.Kind kind, String settings, Map<String, Flow> flows) {
    public static final String DOMAIN = "silt.queries";

    /**
     * What one flow has seen.
     *
     * @param schema Spark's JSON of its source's latest columns, if it reads the source itself
     * @param quarantined how many of its query's rows have been numbered for the quarantine
     */
    public record Flow(@Nullable String schema, List<String> keyColumns, long quarantined) {
        public static final Flow NEW = new Flow(null, List.of(), 0);
    }

    public static Optional<QueryState> of(Snapshot table) {
        return table.domain(DOMAIN, QueryState.class);
    }

    /** Refuses a table that Silt stored as another kind. */
    public static void requireKind(Table table, Snapshot stored) {
        Table.Kind kind = of(stored).map(QueryState::kind).orElse(Table.Kind.APPLY_CHANGES);
        if (kind != table.kind() && stored.domain(Progress.DOMAIN).isPresent()) {
            throw new UserError(
                    "Table %s is stored as %s, and the pipeline makes it %s"
                            .formatted(table.name(), inWords(kind), inWords(table.kind())),
                    "Rebuild it with --full-refresh %s, or give it another name.".formatted(table.name()));
        }
    }

    public Flow flow(String name) {
        return flows.getOrDefault(name, Flow.NEW);
    }

    public QueryState with(String name, Flow flow, String newSettings) {
        Map<String, Flow> all = new TreeMap<>(flows);
        all.put(name, flow);
        return new QueryState(kind, newSettings, all);
    }

    private static String inWords(Table.Kind kind) {
        return switch (kind) {
            case APPLY_CHANGES -> "an apply-changes table";
            case STREAMING -> "a streaming table";
            case MATERIALIZED -> "a materialized view";
        };
    }
}
