package dev.silt.ingest.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.framing.RandomValues;
import dev.silt.ingest.framing.RegistryTopic;
import dev.silt.ingest.registry.MockRegistry;
import dev.silt.spec.model.Format;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random schemas and values, written by Protobuf's own library and compared with what it reads. */
class ProtobufPropertyTest {
    private static final List<String> KEYS = List.of(
            "int32",
            "int64",
            "uint32",
            "uint64",
            "sint32",
            "sint64",
            "fixed32",
            "fixed64",
            "sfixed32",
            "sfixed64",
            "bool",
            "string");
    private static final List<String> OTHERS = List.of("float", "double", "bytes", "Choice");
    private static final int MESSAGES = 4;

    private final Random random = new Random(44);
    private final RandomValues values = new RandomValues(random);

    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    @Test
    void everyValueArrivesAndDamageIsNeverWorseThanABadRecord(@TempDir Path folder) throws IOException {
        for (int round = 0; round < 60; round++) {
            String text = schema(round % 3 != 0);
            ProtoWriter writer = ProtoWriter.of(registry, folder, text);
            RegistryTopic whole = new RegistryTopic(Format.PROTOBUF, registry.settings(), null);
            RegistryTopic damaged = new RegistryTopic(Format.PROTOBUF, registry.settings(), null);
            List<String> expected = new ArrayList<>();
            for (int count = 0; count < 30; count++) {
                // Two messages end to end are one: later fields replace, extend or merge with earlier ones.
                ByteString bytes = message(writer.first()).toByteString();
                bytes = count % 2 == 0
                        ? bytes
                        : bytes.concat(message(writer.first()).toByteString());
                byte[] framed = writer.framed(bytes.toByteArray());
                whole.add(framed);
                damaged.add(values.damaged(framed));
                expected.add(
                        shown(DynamicMessage.parseFrom(writer.first(), bytes)).toString());
            }

            RecordingSink sink = whole.deliver();
            assertThat(sink.reasons()).as(text).isEmpty();
            assertThat(sink.rows()).as(text).isEqualTo(expected);
            RecordingSink rest = damaged.deliver();
            assertThat(rest.changes().size() + rest.reasons().size()).isEqualTo(expected.size());
        }
    }

    private String schema(boolean proto3) {
        StringBuilder text = new StringBuilder(proto3 ? "syntax = \"proto3\";\n" : "syntax = \"proto2\";\n");
        for (int message = 0; message < MESSAGES; message++) {
            text.append("message M").append(message).append(" {\n");
            int number = 0;
            for (int count = random.nextInt(7); count >= 0; count--) {
                number += 1 + random.nextInt(600);
                String type = type(message);
                String declaration = switch (random.nextInt(5)) {
                    case 0 -> "repeated " + type;
                    case 1 -> "map<" + any(KEYS) + ", " + type + ">";
                    case 2 -> "optional " + type;
                    default -> (proto3 ? "" : "optional ") + type;
                };
                text.append("  %s f%d = %d;\n".formatted(declaration, number, number));
            }
            text.append("  oneof one { %s a = 9000; %s b = 9001; }\n}\n".formatted(type(message), type(message)));
        }
        return text + "enum Choice { ZERO = 0; BELOW = -1; FAR = 70000; }";
    }

    private String type(int message) {
        if (message + 1 < MESSAGES && random.nextInt(3) == 0) {
            return "M" + random.nextInt(message + 1, MESSAGES);
        }
        return any(random.nextInt(3) == 0 ? OTHERS : KEYS);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private Message message(Descriptor type) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        for (FieldDescriptor field : type.getFields()) {
            for (int count = random.nextInt(3); count > 0; count--) {
                if (field.isRepeated()) {
                    message.addRepeatedField(field, value(field));
                } else {
                    message.setField(field, value(field));
                }
            }
        }
        return message.build();
    }

    private Object value(FieldDescriptor field) {
        return switch (field.getJavaType()) {
            case INT -> (int) values.whole();
            case LONG -> values.whole();
            case FLOAT -> values.narrowFraction();
            case DOUBLE -> values.wideFraction();
            case BOOLEAN -> random.nextBoolean();
            case STRING -> values.text();
            case BYTE_STRING -> ByteString.copyFrom(values.bytes(random.nextInt(6)));
            case ENUM -> any(field.getEnumType().getValues());
            case MESSAGE -> message(field.getMessageType());
        };
    }

    private static Map<String, Object> shown(Message message) {
        Map<String, Object> row = new LinkedHashMap<>();
        List<FieldDescriptor> fields =
                new ArrayList<>(message.getDescriptorForType().getFields());
        fields.sort(Comparator.comparing(FieldDescriptor::getNumber));
        for (FieldDescriptor field : fields) {
            boolean absent = field.hasPresence() && !message.hasField(field);
            row.put(field.getName(), absent ? null : shownField(field, message.getField(field)));
        }
        return row;
    }

    private static Object shownField(FieldDescriptor field, Object value) {
        if (!field.isMapField()) {
            return value instanceof List<?> items
                    ? items.stream().map(item -> shown(field, item)).toList()
                    : shown(field, value);
        }
        FieldDescriptor key = field.getMessageType().findFieldByNumber(1);
        FieldDescriptor item = field.getMessageType().findFieldByNumber(2);
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (Object each : (List<?>) value) {
            Message entry = (Message) each;
            entries.put(shown(key, entry.getField(key)), shown(item, entry.getField(item)));
        }
        return entries.keySet() + "->" + entries.values();
    }

    private static Object shown(FieldDescriptor field, Object value) {
        return switch (field.getType()) {
            case UINT32, FIXED32 -> Integer.toUnsignedString((Integer) value);
            case UINT64, FIXED64 -> Long.toUnsignedString((Long) value);
            case BYTES -> HexFormat.of().formatHex(((ByteString) value).toByteArray());
            case MESSAGE -> shown((Message) value);
            default -> value;
        };
    }
}
