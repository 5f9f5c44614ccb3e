package dev.silt.ingest.format;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.silt.core.change.RowShape;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.value.Inference;
import dev.silt.ingest.value.RowReader;
import dev.silt.ingest.value.Shapes;
import dev.silt.ingest.value.TypedRows;
import dev.silt.ingest.value.Typing;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.KafkaSource;
import java.io.IOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Chooses each message's layout: by its own schema, by the declared one, or by what inference has learned so far. */
final class Layouts {
    private static final int MAX_CACHED = 256;

    /** Reads one message with the row reader that it is given, as often as it is asked to. */
    @FunctionalInterface
    interface Reading<T> {
        @Nullable
        T read(RowReader rows) throws IOException;
    }

    /** A message's content and the layout that fitted it. */
    record Fitted<T>(Layout layout, @Nullable T content) {
        T required() {
            return requireNonNull(content);
        }
    }

    private final Format format;
    private final @Nullable StructType declared;
    private final IdentityHashMap<JsonNode, Layout> embedded = new IdentityHashMap<>();
    private final Map<RowShape, RowShape> shapes = new HashMap<>();
    private Layout schemaless;
    private StructType delivered = new StructType();
    private int growths;

    Layouts(KafkaSource source) {
        format = source.format();
        declared = source.schema();
        Typing typing = Typing.declaredIn(format);
        schemaless = declared == null ? inferred(delivered) : layout(TypedRows.of(declared, typing, format));
    }

    /** How often the inferred schema has grown. */
    int growths() {
        return growths;
    }

    /** Carries on from a table's columns, unless they contradict what has been inferred. */
    boolean adopt(StructType known) {
        if (declared != null) {
            return true;
        }
        Optional<StructType> union = Shapes.union(schemaless.rows().schema(), known);
        union.ifPresent(schema -> schemaless = inferred(schema));
        markDelivered();
        return union.isPresent();
    }

    void markDelivered() {
        delivered = schemaless.rows().schema();
    }

    /** The layout for a Connect struct, or for a message that has no schema. */
    Layout of(@Nullable JsonNode rowSchema) {
        if (rowSchema == null) {
            return schemaless;
        }
        if (embedded.size() > MAX_CACHED) {
            embedded.clear();
        }
        return embedded.computeIfAbsent(rowSchema, schema -> layout(TypedRows.embedded(schema, declared, format)));
    }

    /** The inferred schema grows only for a message that then fits, so a bad one leaves no trace. */
    <T> Fitted<T> fit(@Nullable JsonNode rowSchema, Reading<T> reading, BooleanSupplier mayGrow) throws IOException {
        Layout layout = of(rowSchema);
        try {
            return new Fitted<>(layout, reading.read(layout.rows()));
        } catch (BadMessage misfit) {
            if (declared != null || rowSchema != null || !mayGrow.getAsBoolean()) {
                throw misfit;
            }
            Inference inference = new Inference(layout.rows().schema(), delivered, format);
            reading.read(inference);
            if (inference.schema().equals(layout.rows().schema())) {
                throw misfit;
            }
            Layout grown = inferred(inference.schema());
            T content = reading.read(grown.rows());
            if (content != null) {
                schemaless = grown;
                growths++;
            }
            return new Fitted<>(grown, content);
        }
    }

    private Layout inferred(StructType schema) {
        return layout(TypedRows.of(schema, Typing.INFERRED, format));
    }

    private Layout layout(RowReader rows) {
        return new Layout(rows, shape -> {
            if (shapes.size() > MAX_CACHED) {
                shapes.clear();
            }
            return shapes.computeIfAbsent(shape, first -> first);
        });
    }
}
