package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** Logical types for MySQL's values as Canal spells them, which Kafka Connect has no names for. */
public final class TextTypes {
    /** Digits, with the parameters of a Connect decimal. */
    public static final String DECIMAL = "dev.silt.text.Decimal";

    public static final String DATE = "dev.silt.text.Date";
    public static final String DATETIME = "dev.silt.text.Datetime";

    /** One character for each byte. */
    public static final String BYTES = "dev.silt.text.Bytes";

    /** The place of a label, counted from 1. */
    public static final String ENUM = "dev.silt.text.Enum";

    /** One bit for each label. */
    public static final String SET = "dev.silt.text.Set";

    /** The field of the schema that lists an enum's or a set's labels. */
    public static final String LABELS = "labels";

    private TextTypes() {}

    static ValueReader bytes(DataType target) {
        return parser -> {
            String text = Misfit.textOf(parser);
            Misfit.require(text.chars().allMatch(character -> character <= 0xFF));
            return ConnectReaders.convert(text.getBytes(StandardCharsets.ISO_8859_1), target);
        };
    }

    /** One that is declared a number keeps the number that was sent. */
    static ValueReader labels(JsonNode schema, DataType target) {
        if (!(target instanceof StringType)) {
            return PlainReaders.of(target, Typing.DECLARED);
        }
        JsonNode labels = schema.path(LABELS);
        boolean set = ConnectTypes.logicalName(schema).equals(SET);
        return parser -> UTF8String.fromString(set ? members(parser, labels) : label(parser, labels));
    }

    /** MySQL stores 0 for a value that is none of the labels, and shows it as empty. */
    private static String label(JsonParser parser, JsonNode labels) throws IOException {
        long place = Numbers.wholeNumber(parser, Typing.DECLARED);
        Misfit.require(place >= 0 && place <= labels.size());
        return place == 0 ? "" : labels.path((int) place - 1).asText();
    }

    private static String members(JsonParser parser, JsonNode labels) throws IOException {
        BitSet bits = BitSet.valueOf(new long[] {Numbers.wholeNumber(parser, Typing.DECLARED)});
        Misfit.require(bits.length() <= labels.size());
        return bits.stream().mapToObj(bit -> labels.path(bit).asText()).collect(Collectors.joining(","));
    }
}
