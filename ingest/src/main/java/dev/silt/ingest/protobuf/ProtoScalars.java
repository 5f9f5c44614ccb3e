package dev.silt.ingest.protobuf;

import dev.silt.ingest.binary.BinaryInput;
import dev.silt.ingest.binary.ConnectSchemas;
import dev.silt.ingest.binary.JsonOutput;
import dev.silt.ingest.binary.Malformed;
import dev.silt.ingest.binary.Plan;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Plans for Protobuf's scalars and enums. */
final class ProtoScalars {
    static final ValueWriter TEXT = (bytes, span, output) -> output.text(bytes, Wire.from(span), Wire.to(span));
    static final ValueWriter TRUTH = (bytes, bits, output) -> output.truth(bits != 0);
    static final ValueWriter DOUBLE = (bytes, bits, output) -> output.number(Double.longBitsToDouble(bits));

    private static final int UNSIGNED_DIGITS = 20;

    private ProtoScalars() {}

    /** Null for a name that is not a scalar's. */
    static @Nullable Wire wireOf(String type) {
        return switch (type) {
            case "int32", "int64", "uint32", "uint64", "sint32", "sint64", "bool" -> Wire.VARINT;
            case "fixed32", "sfixed32", "float" -> Wire.FIXED32;
            case "fixed64", "sfixed64", "double" -> Wire.FIXED64;
            case "string", "bytes" -> Wire.DELIMITED;
            default -> null;
        };
    }

    static Plan<ValueWriter> plan(String type) {
        return switch (type) {
            case "int32", "sfixed32" -> whole("int32", ProtoScalars::signed32);
            case "sint32" -> whole("int32", bits -> BinaryInput.unzigzag(unsigned32(bits)));
            case "uint32", "fixed32" -> whole("int64", ProtoScalars::unsigned32);
            case "int64", "sfixed64" -> whole("int64", bits -> bits);
            case "sint64" -> whole("int64", BinaryInput::unzigzag);
            case "uint64", "fixed64" ->
                new Plan<>(
                        ConnectSchemas.decimal(UNSIGNED_DIGITS, 0),
                        (bytes, bits, output) -> output.raw(Long.toUnsignedString(bits)));
            case "float" -> plan(type, (bytes, bits, output) -> output.number(Float.intBitsToFloat((int) bits)));
            case "double" -> plan(type, DOUBLE);
            case "bool" -> plan("boolean", TRUTH);
            case "string" -> plan(type, TEXT);
            case "bytes" -> plan(type, (bytes, span, output) -> output.base64(bytes, Wire.from(span), Wire.to(span)));
            default -> throw new IllegalArgumentException(type + " is not a scalar");
        };
    }

    /** A number that the enum does not name is kept as its digits. */
    static ValueWriter enumeration(Map<Integer, String> names) {
        Int2ObjectOpenHashMap<byte[]> quoted = new Int2ObjectOpenHashMap<>();
        names.forEach((number, name) -> quoted.put(number.intValue(), JsonOutput.quoted(name, "")));
        return (bytes, bits, output) -> {
            int number = signed32(bits);
            byte[] name = quoted.get(number);
            output.raw(name == null ? JsonOutput.quoted(Integer.toString(number), "") : name);
        };
    }

    /** Writers extend the sign of a negative one to 64 bits or leave it at 32. Anything else would be cut. */
    static int signed32(long bits) {
        return (int) (bits == (int) bits ? bits : unsigned32(bits));
    }

    private static long unsigned32(long bits) {
        if (bits >>> Integer.SIZE != 0) {
            throw new Malformed("a 32-bit number has more than 32 bits");
        }
        return bits;
    }

    private static Plan<ValueWriter> whole(String type, LongUnaryOperator decoding) {
        return plan(type, (bytes, bits, output) -> output.number(decoding.applyAsLong(bits)));
    }

    private static Plan<ValueWriter> plan(String type, ValueWriter writer) {
        return new Plan<>(ConnectSchemas.of(type), writer);
    }
}
