package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.binary.Malformed;
import dev.silt.ingest.binary.Plan;
import dev.silt.ingest.binary.Transcoder;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.JsonInput;
import dev.silt.ingest.registry.RegisteredSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A registered .proto file. Each of its messages is compiled when a frame first names it. */
public final class ProtoSchema {
    private static final List<Integer> FIRST = List.of(0);

    private final ProtoTypes types;
    private final Map<List<Integer>, Supplier<Plan<Transcoder>>> plans = new ConcurrentHashMap<>();

    public ProtoSchema(RegisteredSchema schema) {
        types = new ProtoTypes(schema);
    }

    /** Reads the message indexes that follow a schema's id, and gives the plan of the message that they name. */
    public Plan<Transcoder> select(BinaryInput frame) {
        return plans.computeIfAbsent(indexes(frame), indexes -> compile(types.at(indexes)))
                .get();
    }

    private static List<Integer> indexes(BinaryInput frame) {
        long count = frame.zigzag();
        if (count == 0) {
            return FIRST;
        }
        if (count < 0 || count > JsonInput.MAX_NESTING) {
            throw new Malformed("the id is followed by " + count + " message indexes");
        }
        List<Integer> indexes = new ArrayList<>();
        while (indexes.size() < count) {
            indexes.add(ProtoScalars.signed32(frame.zigzag()));
        }
        return indexes;
    }

    /** A refusal is kept too, since finding it again for each message would be slow. */
    private Supplier<Plan<Transcoder>> compile(ProtoMessage message) {
        try {
            Plan<ValueWriter> plan = new ProtoCompiler(types).message(message);
            Plan<Transcoder> whole = new Plan<>(plan.schema(), (input, output) -> {
                long span = Wire.span(input.skip(input.remaining()), input.position());
                plan.writer().write(input.bytes(), span, output);
            });
            return () -> whole;
        } catch (BadMessage refusal) {
            return () -> {
                throw refusal;
            };
        }
    }
}
