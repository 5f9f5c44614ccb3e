package dev.silt.capture.postgres.catalog;

import java.util.List;
import java.util.Optional;
import java.sql.SQLException;
import dev.silt.capture.postgres.session.Sql;
import dev.silt.spec.model.TableChoice;
import dev.silt.core.change.TableName;
import java.sql.Connection;

/** Reads tables from the catalog. It calls no function that locks them, so it neither waits nor makes others wait. */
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

    /** ATTACH PARTITION rewrites the catalog row of each column, which CREATE TABLE wrote along with that of ctid. */
    private static final String HEAPS = """
            WITH RECURSIVE tree(member) AS (
              SELECT root.oid UNION ALL
              SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = member WHERE root.relkind = 'p' AND NOT inhdetachpending)
            SELECT coalesce(json_agg(heap ORDER BY oid), '[]') AS heaps, array_agg(oid) AS heap_oids FROM (
              SELECT class.oid, nspname AS schema, relname AS table, relfilenode AS file, relpersistence = 'p' AS logged,
                relkind = 'f' AS remote, relreplident AS replica_identity, %s AS indexes,
                relispartition AND NOT EXISTS (
                  SELECT FROM pg_attribute own JOIN pg_attribute system USING (attrelid)
                  WHERE attrelid = class.oid AND own.attnum > 0 AND system.attname = 'ctid'
                    AND own.xmin = system.xmin AND own.cmin = system.cmin) AS attached
              FROM pg_class class JOIN pg_namespace namespace ON namespace.oid = relnamespace
              WHERE class.oid = ANY (ARRAY(SELECT member FROM tree)) AND relkind <> 'p') heap""".formatted(INDEXES);

    private static final String ATTRIBUTES = """
            (SELECT coalesce(json_agg(attribute ORDER BY number), '[]') FROM (
              SELECT attnum AS number, attname AS name, atttypid AS type, atttypmod AS modifier, attndims AS dimensions,
                attgenerated <> '' AS generated, own.xmin AS version,
                NOT (atthasdef OR attnotnull OR typdefaultbin IS NOT NULL OR EXISTS (
                  SELECT FROM pg_attribute stored
                  WHERE stored.attrelid = ANY (heap_oids) AND stored.attname = own.attname AND stored.atthasmissing)) AS starts_null,
                (SELECT coalesce(json_object_agg(oid, enumlabel), '{}') FROM pg_enum
                  WHERE enumtypid IN (atttypid, typelem, typbasetype)) AS labels
              FROM pg_attribute own JOIN pg_type type ON type.oid = atttypid
              WHERE attrelid = root.oid AND attnum > 0 AND NOT attisdropped) attribute)""";

    private static final String DETAILS = """
            SELECT root.oid, nspname AS schema, relname AS table, relkind = 'p' AS partitioned, %s AS attributes,
              (SELECT %s FROM (SELECT root.oid) class) AS indexes, heaps,
              has_schema_privilege(relnamespace, 'USAGE') AS reachable, has_table_privilege(root.oid, 'SELECT') AS readable,
              pg_has_role(relowner, 'USAGE') AS owned, row_security_active(root.oid) AS filtered
            FROM pg_class root JOIN pg_namespace namespace ON namespace.oid = relnamespace, LATERAL (%s) storage
            """.formatted(ATTRIBUTES, INDEXES, HEAPS);

    private static final String BY_OID = DETAILS + "WHERE root.oid = ANY (?::bigint[]::oid[]) ORDER BY nspname, relname";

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
        return Sql.rows(connection, Relation.class, BY_OID, oids);
    }

    public static Optional<Relation> find(Connection connection, long oid) throws SQLException {
        return Sql.row(connection, Relation.class, BY_OID, new long[] {oid});
    }

    public static Optional<Relation> find(Connection connection, TableName name) throws SQLException {
        String query = DETAILS + "WHERE nspname = ? AND relname = ? AND relkind IN ('r', 'p')";
        return Sql.row(connection, Relation.class, query, name.schema(), name.table());
    }
}
