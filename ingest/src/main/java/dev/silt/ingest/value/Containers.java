package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.ObjectCodec;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.jspecify.annotations.Nullable;

/** Readers of arrays and maps. */
final class Containers {
    private Containers() {}

    static ValueReader array(ValueReader element) {
        return parser -> {
            Misfit.require(parser.currentToken() == JsonToken.START_ARRAY);
            List<@Nullable Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(element.readNullable(parser));
            }
            return new GenericArrayData(elements.toArray());
        };
    }

    /** A map is an object or, as Kafka Connect writes one whose keys are not strings, an array of pairs. */
    static ValueReader map(ValueReader keyReader, ValueReader valueReader) {
        return parser -> {
            Misfit.require(parser.currentToken().isStructStart());
            boolean pairs = parser.currentToken() == JsonToken.START_ARRAY;
            Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
            while (!parser.nextToken().isStructEnd()) {
                Object key = pairs ? firstOfPair(parser, keyReader) : fieldName(parser, keyReader);
                if (entries.containsKey(key)) {
                    throw new Misfit("this key occurs twice");
                }
                Misfit.require(!parser.nextToken().isStructEnd());
                entries.put(key, valueReader.readNullable(parser));
                Misfit.require(!pairs || parser.nextToken() == JsonToken.END_ARRAY);
            }
            return new ArrayBasedMapData(
                    new GenericArrayData(entries.keySet().toArray()),
                    new GenericArrayData(entries.values().toArray()));
        };
    }

    private static Object firstOfPair(JsonParser parser, ValueReader keyReader) throws IOException {
        Misfit.require(parser.currentToken() == JsonToken.START_ARRAY);
        JsonToken key = parser.nextToken();
        Misfit.require(key != JsonToken.VALUE_NULL && !key.isStructEnd());
        return keyOf(parser, keyReader);
    }

    private static Object fieldName(JsonParser parser, ValueReader keyReader) throws IOException {
        try (TokenBuffer name = new TokenBuffer((ObjectCodec) null, false)) {
            name.writeString(parser.currentName());
            JsonParser asValue = name.asParser();
            asValue.nextToken();
            return keyOf(asValue, keyReader);
        }
    }

    private static Object keyOf(JsonParser parser, ValueReader keyReader) throws IOException {
        Object key = keyReader.read(parser);
        if (key == null) {
            throw new Misfit();
        }
        return key;
    }
}
