package dev.silt.capture.postgres.catalog;

import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * The publication as the catalog describes it.
 *
 * @param oid 0 while there is none
 * @param madeBySilt whether it has Silt's comment. From any other, Silt removes only a table that is in harm's way.
 * @param complete whether it has inserts, updates, deletes and truncates, and no generated columns
 * @param members the tables that it lists one by one
 * @param schemas those that it has whole
 */
public record Publication(
        long oid,
        String name,
        boolean madeBySilt,
        boolean owned,
        boolean allTables,
        boolean viaRoot,
        boolean complete,
        List<Member> members,
        List<String> schemas) {
    static final String COMMENT = "Made by Silt";

    private static final String DESCRIBE = """
            SELECT oid, pubname AS name, obj_description(oid, 'pg_publication') = ? AS made_by_silt,
              pg_has_role(pubowner, 'USAGE') AS owned, puballtables AS all_tables, pubviaroot AS via_root,
              pubinsert AND pubupdate AND pubdelete AND pubtruncate
                AND coalesce(to_jsonb(publication) ->> 'pubgencols', 'n') = 'n' AS complete,
              (SELECT coalesce(json_agg(member), '[]') FROM (
                SELECT entry.oid, prrelid AS relation, nspname AS schema, relname AS table,
                  coalesce(to_jsonb(entry) ->> 'prqual', to_jsonb(entry) ->> 'prattrs') IS NOT NULL AS narrowed
                FROM pg_publication_rel entry JOIN pg_class class ON class.oid = prrelid
                  JOIN pg_namespace namespace ON namespace.oid = relnamespace
                WHERE prpubid = publication.oid) member) AS members,
              ARRAY(%s) AS schemas
            FROM pg_publication publication WHERE pubname = ?""";
    private static final String SCHEMAS_SINCE_15 = """
            SELECT nspname FROM pg_publication_namespace JOIN pg_namespace namespace ON namespace.oid = pnnspid
            WHERE pnpubid = publication.oid""";

    /**
     * One table's entry.
     *
     * @param narrowed whether it has a row filter or a list of columns
     */
    public record Member(long oid, long relation, String schema, String table, boolean narrowed) {
        TableName name() {
            return new TableName(schema, table);
        }
    }

    /** Where there is none, the empty one that Silt would make. */
    public static Publication read(Connection connection, String name) throws SQLException {
        String schemas =
                connection.getMetaData().getDatabaseMajorVersion() >= 15 ? SCHEMAS_SINCE_15 : "SELECT '' LIMIT 0";
        return Sql.row(connection, Publication.class, DESCRIBE.formatted(schemas), COMMENT, name)
                .orElse(new Publication(0, name, true, true, false, true, true, List.of(), List.of()));
    }

    public boolean exists() {
        return oid != 0;
    }

    Optional<Member> entryOf(Relation table) {
        return members.stream()
                .filter(member -> member.relation() == table.oid())
                .findFirst();
    }

    boolean has(Relation table) {
        return allTables || schemas.contains(table.schema()) || entryOf(table).isPresent();
    }

    /** The statement that makes it complete. */
    public String completion(int majorVersion) {
        return alter("SET (publish = 'insert, update, delete, truncate'"
                + (majorVersion >= 18 ? ", publish_generated_columns = none)" : ")"));
    }

    /** The statement that takes this action on it. */
    String alter(String action) {
        return "ALTER PUBLICATION " + Sql.quote(name) + " " + action + ";";
    }
}
