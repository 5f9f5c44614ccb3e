package dev.silt.capture.binlog.value;

import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds of column, each with its names in the catalog and in DDL. Where sizes differ, a name has one after a colon. */
public enum Kind {
    INTEGER(
            "tinyint:1 int1:1 bool:1 boolean:1 smallint:2 int2:2 mediumint:3 int3:3 middleint:3 int:4 integer:4 int4:4"
                    + " bigint:8 int8:8",
            ColumnType.TINY,
            ColumnType.SHORT,
            ColumnType.INT24,
            ColumnType.LONG,
            ColumnType.LONGLONG),
    DECIMAL("decimal dec numeric fixed", ColumnType.NEWDECIMAL),
    FLOAT("float:4 float4:4", ColumnType.FLOAT),
    DOUBLE("double:8 float8:8 real:8", ColumnType.DOUBLE),
    BIT("bit", ColumnType.BIT),
    DATE("date", ColumnType.DATE),
    DATETIME("datetime", ColumnType.DATETIME_V2),
    TIMESTAMP("timestamp", ColumnType.TIMESTAMP_V2),
    TIME("time", ColumnType.TIME_V2),
    YEAR("year:4", ColumnType.YEAR),
    CHAR("char character nchar", ColumnType.STRING),
    TEXT(
            "varchar nvarchar tinytext:255 text:65535 mediumtext:16777215 longtext:2147483647",
            ColumnType.VARCHAR,
            ColumnType.BLOB),
    BINARY("binary", ColumnType.STRING),
    BLOB(
            "varbinary tinyblob:255 blob:65535 mediumblob:16777215 longblob:2147483647",
            ColumnType.VARCHAR,
            ColumnType.BLOB),
    ENUM("enum:0", ColumnType.ENUM),
    SET("set:0", ColumnType.SET),
    JSON("json", ColumnType.JSON),
    GEOMETRY(
            "geometry point linestring polygon multipoint multilinestring multipolygon geometrycollection geomcollection",
            ColumnType.GEOMETRY),
    VECTOR("vector:0", ColumnType.VECTOR, ColumnType.VARCHAR),
    UUID("uuid:16", ColumnType.STRING),
    INET("inet4:4 inet6:16", ColumnType.STRING),
    UNKNOWN("");

    /** Without a size of its own, the column's length is the size. */
    record Named(Kind kind, @Nullable Integer size) {}

    private static final Map<String, Named> BY_NAME = new HashMap<>();

    static {
        for (Kind kind : values()) {
            for (String entry : kind.names.split(" ", -1)) {
                String[] parts = entry.split(":", -1);
                BY_NAME.put(parts[0], new Named(kind, parts.length > 1 ? Integer.valueOf(parts[1]) : null));
            }
        }
    }

    private final String names;

    @SuppressWarnings("ImmutableEnumChecker")
    private final int[] logCodes;

    Kind(String names, ColumnType... logTypes) {
        this.names = names;
        logCodes = Stream.of(logTypes).mapToInt(ColumnType::getCode).toArray();
    }

    static Named named(String name) {
        return BY_NAME.getOrDefault(name, new Named(UNKNOWN, 0));
    }

    /** For a column of a table map. That gives ENUM and SET as strings, with the real type in the metadata. */
    public boolean isLoggedAs(byte code, int metadata) {
        int type = code & 0xff;
        if (type == ColumnType.STRING.getCode()) {
            type = (metadata >> 8) | 0x30;
        }
        for (int logCode : logCodes) {
            if (logCode == type) {
                return true;
            }
        }
        return false;
    }
}
