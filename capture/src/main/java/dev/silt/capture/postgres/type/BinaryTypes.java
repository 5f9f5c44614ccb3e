package dev.silt.capture.postgres.type;

import io.debezium.data.geometry.Geometry;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/** The types that Postgres prints in hex. */
final class BinaryTypes {
    static final ColumnType BYTEA =
            new ColumnType(Schema.OPTIONAL_BYTES_SCHEMA, (text, from, to) -> hex(text, from + "\\x".length(), to));

    private static final Schema GEOMETRY_SCHEMA = SchemaBuilder.struct()
            .name(Geometry.LOGICAL_NAME)
            .field(Geometry.WKB_FIELD, Schema.BYTES_SCHEMA)
            .field(Geometry.SRID_FIELD, Schema.OPTIONAL_INT32_SCHEMA)
            .optional()
            .build();
    private static final int HAS_SRID = 0x2000_0000;

    /** PostGIS's geometry and geography, as extended well-known binary. */
    static final ColumnType GEOMETRY = new ColumnType(GEOMETRY_SCHEMA, (text, from, to) -> {
        byte[] wkb = hex(text, from, to);
        ByteBuffer header = ByteBuffer.wrap(wkb).order(wkb[0] == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        return Geometry.createValue(GEOMETRY_SCHEMA, wkb, (header.getInt(1) & HAS_SRID) == 0 ? null : header.getInt(5));
    });

    private BinaryTypes() {}

    private static byte[] hex(byte[] text, int from, int to) {
        byte[] bytes = new byte[(to - from) / 2];
        for (int index = 0; index < bytes.length; index++) {
            int digit = from + 2 * index;
            bytes[index] = (byte) (HexFormat.fromHexDigit(text[digit]) << 4 | HexFormat.fromHexDigit(text[digit + 1]));
        }
        return bytes;
    }
}
