package dev.silt.capture.message;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Makes one JSON document after another with the same generator. One thread uses it. */
public final class JsonBuffer {
    private static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .rootValueSeparator((String) null)
            .build();

    @FunctionalInterface
    interface Content {
        void writeTo(JsonGenerator out) throws IOException;
    }

    private final ByteArrayBuilder bytes = new ByteArrayBuilder(4096);
    private @Nullable JsonGenerator idle;

    byte[] write(Content content) {
        try {
            // A generator that failed is in the middle of a document, so it is not used again.
            JsonGenerator out = idle == null ? FACTORY.createGenerator(bytes) : idle;
            idle = null;
            bytes.reset();
            content.writeTo(out);
            out.flush();
            idle = out;
            return bytes.toByteArray();
        } catch (IOException unwritable) {
            throw new UncheckedIOException(unwritable);
        }
    }
}
