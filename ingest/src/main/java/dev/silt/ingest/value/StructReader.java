package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.json.JsonInput;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Reads a JSON object into the fields of a struct. */
final class StructReader implements ValueReader {
    private final StructField[] fields;
    private final ValueReader[] readers;
    private final Fields names;
    private final boolean ignoresOthers;

    StructReader(StructType type, boolean ignoresOthers, Function<StructField, ValueReader> readerOf) {
        this.fields = type.fields();
        this.readers = Arrays.stream(fields).map(readerOf).toArray(ValueReader[]::new);
        this.names = new Fields(List.of(type.fieldNames()));
        this.ignoresOthers = ignoresOthers;
    }

    @Override
    public Object read(JsonParser parser) throws IOException {
        Misfit.require(parser.currentToken() == JsonToken.START_OBJECT);
        RowValues values = new RowValues(fields.length);
        readInto(values, parser, null);
        return values.row();
    }

    /** A null leaves what {@code values} holds. Placeholders are looked for when their input is given. */
    void readInto(RowValues values, JsonParser parser, @Nullable JsonInput withPlaceholders) throws IOException {
        names.begin();
        for (int ordinal = names.next(parser); ordinal != Fields.END; ordinal = names.next(parser)) {
            if (ordinal == Fields.OTHER) {
                passOver(parser);
            } else if (withPlaceholders != null && Placeholders.skip(withPlaceholders)) {
                values.markUnchanged(ordinal);
            } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
                values.set(ordinal, readField(ordinal, parser));
            }
        }
    }

    private void passOver(JsonParser parser) throws IOException {
        if (!ignoresOthers) {
            throw new BadMessage(BadMessage.excerpt(parser.currentName()), "is not in the schema");
        }
        parser.skipChildren();
    }

    private @Nullable Object readField(int ordinal, JsonParser parser) throws IOException {
        try {
            return readers[ordinal].read(parser);
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException misfit) {
            throw Misfit.describe(fields[ordinal], parser, misfit);
        } catch (BadMessage nested) {
            throw nested.within(fields[ordinal].name());
        }
    }
}
