package dev.silt.capture.postgres.catalog;

import dev.silt.capture.postgres.session.Sql;
import dev.silt.core.change.TableName;
import dev.silt.spec.model.TableChoice;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Reads tables from the catalog, without waiting for their locks. */
public final class Relations {
    private static final String NAMES = """
            SELECT class.oid, nspname AS schema, relname AS table, class.oid IN (
                SELECT objid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e') AS of_extension
            FROM pg_class class JOIN pg_namespace namespace ON namespace.oid = relnamespace
            WHERE relkind IN ('r', 'p') AND NOT relispartition AND relpersistence <> 't'
              AND nspname NOT IN ('pg_catalog', 'information_schema')""";

    private static final String INDEXES = """
            (SELECT coalesce(json_agg(index ORDER BY oid), '[]') FROM (
              SELECT indexrelid AS oid, (SELECT relname FROM pg_class WHERE oid = indexrelid) AS name, indisprimary AS primary,
                indisreplident AS identity, indimmediate AS immediate, columns, not_null
              FROM pg_index, LATERAL (
                SELECT array_agg(attname ORDER BY attnum) AS columns, bool_and(attnotnull) AS not_null FROM pg_attribute
                WHERE attrelid = indrelid AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])) parts
              WHERE indrelid = class.oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL) index)""";

    /**
     * A partition was attached if the catalog row of each column has been rewritten since CREATE TABLE wrote it along with
     * that of ctid. Its size takes a lock, so one that is locked is taken to have rows.
     */
    private static final String HEAPS = """
            WITH RECURSIVE tree(member) AS (
              SELECT root.oid UNION ALL
              SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = member WHERE root.relkind = 'p' AND NOT inhdetachpending)
            SELECT coalesce(json_agg(heap ORDER BY oid), '[]') AS heaps, array_agg(oid) AS heap_oids FROM (
              SELECT class.oid, nspname AS schema, relname AS table, relfilenode AS file, relpersistence = 'p' AS logged,
                relkind = 'f' AS remote, relreplident AS replica_identity, %s AS indexes,
                CASE WHEN NOT relispartition OR EXISTS (
                  SELECT FROM pg_attribute own JOIN pg_attribute system USING (attrelid)
                  WHERE attrelid = class.oid AND own.attnum > 0 AND system.attname = 'ctid'
                    AND own.xmin = system.xmin AND own.cmin = system.cmin) THEN false
                  WHEN relpages > 0 OR class.oid IN (SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock') THEN true
                  ELSE pg_relation_size(class.oid) > 0 END AS attached_with_rows
              FROM pg_class class JOIN pg_namespace namespace ON namespace.oid = relnamespace
              WHERE class.oid = ANY (ARRAY(SELECT member FROM tree)) AND relkind <> 'p') heap""".formatted(INDEXES);

    private static final String ATTRIBUTES = """
            (SELECT coalesce(json_agg(attribute ORDER BY number), '[]') FROM (
              SELECT attnum AS number, attname AS name, atttypid AS type, atttypmod AS modifier, attndims AS dimensions,
                attgenerated <> '' AS generated, own.xmin AS version,
                NOT (atthasdef OR attnotnull OR typdefaultbin IS NOT NULL OR EXISTS (
                  SELECT FROM pg_attribute stored
                  WHERE stored.attrelid = ANY (heap_oids) AND stored.attname = own.attname AND stored.atthasmissing)) AS starts_null,
                ARRAY(SELECT oid || ' ' || enumlabel FROM pg_enum WHERE enumtypid IN (atttypid, typelem, typbasetype)
                  UNION SELECT array_agg(attnum ORDER BY attnum)::text FROM pg_attribute
                  WHERE attrelid = typrelid AND NOT attisdropped HAVING count(*) > 0 ORDER BY 1) AS spellings
              FROM pg_attribute own JOIN pg_type type ON type.oid = atttypid
              WHERE attrelid = root.oid AND attnum > 0 AND NOT attisdropped) attribute)""";

    private static final String DETAILS = """
            SELECT root.oid, nspname AS schema, relname AS table, relkind = 'p' AS partitioned, %s AS attributes,
              (SELECT %s FROM (SELECT root.oid) class) AS indexes, heaps,
              has_schema_privilege(relnamespace, 'USAGE') AS reachable, has_table_privilege(root.oid, 'SELECT') AS readable,
              pg_has_role(relowner, 'USAGE') AS owned, pg_get_userbyid(relowner) AS owner,
              (SELECT rolsuper FROM pg_roles WHERE oid = relowner) AS of_superuser, row_security_active(root.oid) AS filtered
            FROM pg_class root JOIN pg_namespace namespace ON namespace.oid = relnamespace, LATERAL (%%s) storage
            """.formatted(ATTRIBUTES, INDEXES);

    private static final String WHOLE = DETAILS.formatted(HEAPS);
    private static final String OUTLINE = DETAILS.formatted("SELECT '[]'::json AS heaps, '{}'::oid[] AS heap_oids");

    private record Name(long oid, String schema, String table, boolean ofExtension) {}

    private Relations() {}

    /** An extension's own table, such as PostGIS's spatial_ref_sys, is chosen only by its full name. */
    public static List<Relation> chosen(Connection connection, TableChoice choice) throws SQLException {
        long[] oids = Sql.rows(connection, Name.class, NAMES).stream()
                .filter(found -> {
                    TableName name = new TableName(found.schema(), found.table());
                    return choice.includes(name)
                            && (!found.ofExtension()
                                    || choice.included().stream()
                                            .anyMatch(pattern -> !pattern.hasWildcard() && pattern.matches(name)));
                })
                .mapToLong(Name::oid)
                .toArray();
        return Sql.rows(
                connection, Relation.class, WHOLE + "WHERE root.oid = ANY (?::bigint[]::oid[]) ORDER BY 2, 3", oids);
    }

    /** Without its heaps, of which there may be thousands. */
    public static Optional<Relation> outline(Connection connection, long oid) throws SQLException {
        return Sql.row(connection, Relation.class, OUTLINE + "WHERE root.oid = ?::bigint::oid", oid);
    }

    public static Optional<Relation> find(Connection connection, TableName name) throws SQLException {
        String query = WHOLE + "WHERE nspname = ? AND relname = ? AND relkind IN ('r', 'p')";
        return Sql.row(connection, Relation.class, query, name.schema(), name.table());
    }
}
