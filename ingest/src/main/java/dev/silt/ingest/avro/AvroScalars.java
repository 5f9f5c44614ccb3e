package dev.silt.ingest.avro;

import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.binary.ConnectSchemas;
import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.binary.Malformed;
import dev.silt.ingest.binary.Plan;
import dev.silt.ingest.binary.Transcoder;
import java.util.List;
import org.apache.avro.Schema;

/** Plans for the Avro values that hold no others, whatever they mean. */
final class AvroScalars {
    private AvroScalars() {}

    static Plan<Transcoder> plan(Schema schema) {
        return switch (schema.getType()) {
            case BOOLEAN -> plan("boolean", AvroScalars::truth);
            case INT -> plan(integerType(schema), (input, output) -> output.number(integer(input)));
            case LONG -> plan("int64", (input, output) -> output.number(input.zigzag()));
            case FLOAT ->
                plan(
                        "float",
                        (input, output) -> output.number(Float.intBitsToFloat((int) input.littleEndian(Float.BYTES))));
            case DOUBLE ->
                plan(
                        "double",
                        (input, output) -> output.number(Double.longBitsToDouble(input.littleEndian(Double.BYTES))));
            case STRING -> plan("string", AvroScalars::text);
            case BYTES -> plan("bytes", (input, output) -> bytes(input.zigzag(), input, output));
            case FIXED -> plan("bytes", fixed(schema.getFixedSize()));
            case ENUM -> plan("string", symbol(schema.getEnumSymbols()));
            default -> throw new IllegalArgumentException(schema.getType() + " is not a scalar");
        };
    }

    static void text(BinaryInput input, JsonOutput output) {
        int from = input.skip(input.zigzag());
        output.text(input.bytes(), from, input.position());
    }

    static int choice(BinaryInput input, int choices, String what) {
        long place = input.zigzag();
        if (place < 0 || place >= choices) {
            throw new Malformed(what + " with " + choices + " choices has the choice " + place);
        }
        return (int) place;
    }

    private static Plan<Transcoder> plan(String type, Transcoder writer) {
        return new Plan<>(ConnectSchemas.of(type), writer);
    }

    private static String integerType(Schema schema) {
        String stated = schema.getProp("connect.type");
        return "int8".equals(stated) || "int16".equals(stated) ? stated : "int32";
    }

    private static long integer(BinaryInput input) {
        long number = input.zigzag();
        if (number != (int) number) {
            throw new Malformed("an int has more than 32 bits");
        }
        return number;
    }

    private static void truth(BinaryInput input, JsonOutput output) {
        long value = input.littleEndian(1);
        if (value > 1) {
            throw new Malformed("a boolean is " + value);
        }
        output.truth(value == 1);
    }

    private static Transcoder fixed(int size) {
        return (input, output) -> bytes(size, input, output);
    }

    private static void bytes(long length, BinaryInput input, JsonOutput output) {
        int from = input.skip(length);
        output.base64(input.bytes(), from, input.position());
    }

    private static Transcoder symbol(List<String> symbols) {
        byte[][] quoted =
                symbols.stream().map(name -> JsonOutput.quoted(name, "")).toArray(byte[][]::new);
        return (input, output) -> output.raw(quoted[choice(input, quoted.length, "an enum")]);
    }
}
