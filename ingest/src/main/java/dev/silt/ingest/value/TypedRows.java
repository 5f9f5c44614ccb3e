package dev.silt.ingest.value;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.ingest.json.JsonInput;
import dev.silt.spec.model.Format;
import java.io.IOException;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads rows by a declared, inferred or embedded schema. */
public final class TypedRows implements RowReader {
    private final StructType schema;
    private final StructReader reader;
    private final Format format;
    private final @Nullable RowReader keys;

    private TypedRows(StructType schema, StructReader reader, Format format, @Nullable RowReader keys) {
        this.keys = keys;
        this.schema = schema;
        this.reader = reader;
        this.format = format;
    }

    public static RowReader of(StructType schema, Typing typing, Format format) {
        return new TypedRows(schema, PlainReaders.struct(schema, typing), format, null);
    }

    /** Decodes by a Connect schema, into the declared types if there are any. */
    public static RowReader embedded(JsonNode connectSchema, @Nullable StructType declared, Format format) {
        StructType schema = declared == null ? ConnectTypes.struct(connectSchema) : declared;
        RowReader keys = declared == null ? embedded(connectSchema, schema, format) : null;
        return new TypedRows(schema, new ConnectReaders(declared != null).struct(connectSchema, schema), format, keys);
    }

    /** Decodes by a Connect schema, and takes no value for a placeholder. */
    public static RowReader verbatim(JsonNode connectSchema) {
        return embedded(connectSchema, null, Format.JSON);
    }

    @Override
    public StructType schema() {
        return schema;
    }

    @Override
    public RowReader forKeys() {
        return keys == null ? this : keys;
    }

    @Override
    public void read(JsonInput input, RowValues into) throws IOException {
        reader.readInto(into, input.parser(), Typing.hasPlaceholders(format) ? input : null);
    }
}
