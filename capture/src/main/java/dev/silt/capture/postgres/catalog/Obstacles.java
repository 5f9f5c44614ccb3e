package dev.silt.capture.postgres.catalog;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.error.UserError;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What keeps a table from being captured, and what its capture does not show. */
public final class Obstacles {
    private final String user;
    private final int version;

    public Obstacles(String user, int majorVersion) {
        this.user = Sql.quote(user);
        this.version = majorVersion;
    }

    /** All of them in one error, so that one visit to the database mends the table. */
    public Optional<UserError> of(Relation table, Publication publication) {
        Fixes fixes = new Fixes();
        rights(table, fixes);
        names(table, fixes);
        for (Relation.Heap heap : table.heaps()) {
            storage(table, heap, fixes);
        }
        publishing(table, publication, fixes);
        return fixes.error(table);
    }

    /** Why Postgres would refuse UPDATE and DELETE on the table while it is published. */
    Optional<UserError> breakingUpdates(Relation table) {
        Fixes fixes = new Fixes();
        table.heaps().forEach(heap -> identity(table, heap, fixes));
        return fixes.error(table);
    }

    public static List<String> warnings(Relation table) {
        List<String> warnings = new ArrayList<>();
        if (!table.generated().isEmpty()) {
            warnings.add(
                    "The log does not carry the generated columns of %s, so they are left out: %s. Compute them in select."
                            .formatted(table.name(), String.join(", ", table.generated())));
        }
        if (table.key().isEmpty() && table.indexes().stream().anyMatch(index -> !index.immediate())) {
            warnings.add(
                    "The key of " + table.name() + " is deferrable, so two rows may share it for a time and it counts"
                            + " as none. Make it NOT DEFERRABLE to replicate by key.");
        }
        return warnings;
    }

    private void rights(Relation table, Fixes fixes) {
        if (!table.reachable()) {
            fixes.add(
                    "the user may not use its schema",
                    "GRANT USAGE ON SCHEMA %s TO %s;",
                    Sql.quote(table.schema()),
                    user);
        }
        if (!table.readable()) {
            fixes.add("the user may not read it", "GRANT SELECT ON %s TO %s;", Sql.quote(table.name()), user);
        }
        if (table.filtered()) {
            fixes.add("row-level security may hide rows from the user", "ALTER ROLE %s BYPASSRLS;", user);
        }
    }

    private static void names(Relation table, Fixes fixes) {
        Map<String, String> byFoldedName = new HashMap<>();
        for (Relation.Attribute column : table.logged()) {
            String twin = byFoldedName.putIfAbsent(column.name().toLowerCase(Locale.ROOT), column.name());
            if (twin != null) {
                fixes.add(
                        "its columns " + twin + " and " + column.name()
                                + " differ only by case, which Delta does not allow",
                        "ALTER TABLE %s RENAME %s TO %s;",
                        Sql.quote(table.name()),
                        Sql.quote(column.name()),
                        Sql.quote(column.name() + "_" + column.number()));
            }
        }
        if (byFoldedName.isEmpty()) {
            fixes.add("it has no columns", "ALTER TABLE %s ADD id bigserial PRIMARY KEY;", Sql.quote(table.name()));
        }
    }

    private void storage(Relation table, Relation.Heap heap, Fixes fixes) {
        String name = Sql.quote(heap.name());
        if (heap.remote()) {
            fixes.add(
                    subject(table, heap) + " is a foreign table, whose changes are not in the log",
                    "ALTER TABLE %s DETACH PARTITION %s;",
                    Sql.quote(table.name()),
                    name);
            return;
        }
        if (!heap.logged()) {
            fixes.add(subject(table, heap) + " is unlogged", "ALTER TABLE %s SET LOGGED;", name);
        }
        identity(table, heap, fixes);
        if (heap.identityIndex()
                .filter(index -> table.key().isEmpty()
                        || !index.columns().containsAll(table.key())
                        || !Collections.disjoint(index.columns(), table.generated()))
                .isPresent()) {
            String problem = table.key().isEmpty()
                    ? " logs only a part of an old row, and the table has no key that the log carries"
                    : " has a replica identity other than the key that the log carries ("
                            + String.join(", ", table.key()) + ")";
            fixes.add(subject(table, heap) + problem, "%s", identityFix(table, heap));
        }
    }

    private void identity(Relation table, Relation.Heap heap, Fixes fixes) {
        String harm = ", so Postgres refuses UPDATE and DELETE on it while it is published";
        List<String> generated = new ArrayList<>(table.generated());
        if (!heap.logsFullRows()) {
            if (heap.identityIndex().isEmpty() && !heap.remote()) {
                fixes.add(
                        subject(table, heap) + " has no usable replica identity" + harm,
                        "%s",
                        identityFix(table, heap));
            }
            generated.retainAll(
                    heap.identityIndex().map(Relation.Index::columns).orElse(List.of()));
        }
        if (version >= 18 && !generated.isEmpty()) {
            fixes.add(
                    subject(table, heap) + " has a generated column in its replica identity" + harm,
                    "%s",
                    identityFix(table, heap));
        }
    }

    /** The index of the key where there is one, since full rows make the log larger. */
    private String identityFix(Relation table, Relation.Heap heap) {
        String alter = "ALTER TABLE " + Sql.quote(heap.name());
        for (Relation.Index index : heap.indexes()) {
            if (index.immediate() && Set.copyOf(index.columns()).equals(Set.copyOf(table.key()))) {
                return alter + " REPLICA IDENTITY "
                        + (index.primary() ? "DEFAULT;" : "USING INDEX " + Sql.quote(index.name()) + ";");
            }
        }
        String full = alter + " REPLICA IDENTITY FULL;";
        return version < 18
                ? full
                : table.generated().stream()
                                .map(column -> "ALTER TABLE %s ALTER %s DROP EXPRESSION; "
                                        .formatted(Sql.quote(table.name()), Sql.quote(column)))
                                .collect(Collectors.joining())
                        + full;
    }

    private void publishing(Relation table, Publication publication, Fixes fixes) {
        String name = Sql.quote(table.name());
        String add = publication.alter("ADD TABLE ONLY " + name);
        if (!publication.has(table) && !publication.owned()) {
            fixes.add("the publication lacks it, and the user may not alter that", "%s", add);
        } else if (!publication.has(table) && !table.owned()) {
            fixes.add(
                    "the publication lacks it, and only the table's owner may add it",
                    "%s",
                    publication.exists() ? add : ownership(table));
        }
        if (publication.entryOf(table).filter(Publication.Member::narrowed).isPresent()) {
            fixes.add(
                    "the publication has only some of its rows or columns",
                    "%s %s",
                    publication.alter("DROP TABLE ONLY " + name),
                    add);
        }
        if (!publication.complete()) {
            fixes.add(
                    "the publication leaves out some operations, or adds generated columns",
                    "%s",
                    publication.completion(version));
        }
        if (table.partitioned() && !publication.viaRoot()) {
            fixes.add(
                    "the publication sends its partitions under their own names",
                    "%s",
                    publication.alter("SET (publish_via_partition_root = true)"));
        }
    }

    /** A former owner loses its rights on a table, unless it is a superuser, whose role is too much to grant. */
    private String ownership(Relation table) {
        return table.ofSuperuser()
                ? "ALTER TABLE " + Sql.quote(table.name()) + " OWNER TO " + user + ";"
                : "GRANT " + Sql.quote(table.owner()) + " TO " + user + ";";
    }

    private static String subject(Relation table, Relation.Heap heap) {
        return table.partitioned() ? "its partition " + heap.name() : "it";
    }

    private static final class Fixes {
        private final Set<String> problems = new LinkedHashSet<>();
        private final Set<String> statements = new LinkedHashSet<>();

        @FormatMethod
        void add(String problem, @FormatString String statement, Object... names) {
            problems.add(problem);
            statements.add(statement.formatted(names));
        }

        Optional<UserError> error(Relation table) {
            return problems.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new UserError(
                            table.name() + " cannot be captured: " + String.join("; ", problems),
                            "Put it in exclude_tables, or run: " + String.join(" ", statements)));
        }
    }
}
