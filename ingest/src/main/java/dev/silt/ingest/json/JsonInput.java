package dev.silt.ingest.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;

/** A streaming parser over part of a message, together with the bytes under it. */
public final class JsonInput implements AutoCloseable {
    public static final int MAX_NESTING = 64;
    public static final int MAX_NUMBER_LENGTH = 1000;

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            // Python and Spark write NaN and Infinity without quotes.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_NESTING)
                    .maxNumberLength(MAX_NUMBER_LENGTH)
                    .build())
            .build();

    private final byte[] bytes;
    private final int from;
    private final int to;
    private final JsonParser parser;

    JsonInput(byte[] bytes, int from, int to) throws IOException {
        this.bytes = bytes;
        this.from = from;
        this.to = to;
        this.parser = FACTORY.createParser(bytes, from, to - from);
    }

    public static BadMessage explain(IOException failure) {
        String detail =
                failure instanceof JsonProcessingException json ? json.getOriginalMessage() : failure.toString();
        return failure instanceof StreamConstraintsException
                ? new BadMessage("the message is past a limit: " + detail.replaceAll(", from `.*`", ""))
                : new BadMessage("the message is not valid JSON: "
                        + detail.replaceAll(" \\((for|start marker|not recognized as one) .*", ""));
    }

    public JsonParser parser() {
        return parser;
    }

    /** Moves onto the object that this input must begin with. */
    public JsonParser enterObject() throws IOException {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new BadMessage("the message is not a JSON object");
        }
        return parser;
    }

    public void requireEnd() throws IOException {
        if (parser.nextToken() != null) {
            throw new BadMessage("the message goes on after its JSON object");
        }
    }

    /** Passes over the object or array that has just begun, and returns it for later. */
    public Document skipContainer() throws IOException {
        int start = position() - 1;
        parser.skipChildren();
        return new Document(bytes, start, position(), null);
    }

    /** Whether the object or array that has just begun is this compact JSON, give or take white space. */
    public boolean containerIs(byte[] compact) {
        return Bytes.after(bytes, position() - 1, to, compact) >= 0;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }

    int tokenStart() {
        return parser.currentToken().isStructEnd()
                ? position() - 1
                : from + (int) parser.currentTokenLocation().getByteOffset();
    }

    /** The value that began at {@code start}, once the parser has moved onto the token after it. */
    Document valueBefore(int start) {
        int end = Bytes.trimmedEnd(bytes, start, tokenStart());
        return new Document(bytes, start, bytes[end - 1] == ',' ? Bytes.trimmedEnd(bytes, start, end - 1) : end, null);
    }

    /** Where the parser stands in the bytes. */
    public int position() {
        return from + (int) parser.currentLocation().getByteOffset();
    }
}
