package dev.silt.ingest.protobuf;

import static java.util.Objects.requireNonNull;

import dev.silt.ingest.binary.Malformed;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.protobuf.ProtoMessage.Field;
import dev.silt.ingest.registry.RegisteredSchema;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types of a .proto file and of all that it imports. */
final class ProtoTypes {
    /** Registries take these for granted, so no reference names them. The jars of Wire and Google hold them. */
    private static final Pattern BUILT_IN = Pattern.compile("google/(protobuf|type)/\\w+\\.proto");

    private record Extension(String extended, Field field) {}

    private final Map<String, ProtoMessage> messages = new HashMap<>();
    private final Map<String, Map<Integer, String>> enums = new HashMap<>();
    private final List<Extension> extensions = new ArrayList<>();
    private final Map<String, ProtoParsing.File> files = new HashMap<>();
    private final List<String> topLevel;

    ProtoTypes(RegisteredSchema schema) {
        ProtoParsing.File root = load("schema", schema.text(), schema.references());
        // A file that only passes another on is indexed by that one's messages.
        boolean passesOn = root.messages().isEmpty() && root.publicImports().size() == 1;
        topLevel = (passesOn ? files.getOrDefault(root.publicImports().get(0), root) : root).messages();
        for (Extension extension : extensions) {
            ProtoMessage extended =
                    messages.get(find(extension.extended(), extension.field().scope()));
            if (extended != null) {
                add(extended.with(extension.field()));
            }
        }
    }

    void add(ProtoMessage message) {
        messages.put(message.name(), message);
    }

    void addEnum(String name, Map<Integer, String> names) {
        enums.put(name, names);
    }

    void addExtension(String extended, Field field) {
        extensions.add(new Extension(extended, field));
    }

    /** The message that a frame's indexes lead to, from the top of the file inwards. */
    ProtoMessage at(List<Integer> indexes) {
        List<String> candidates = topLevel;
        ProtoMessage message = null;
        for (int index : indexes) {
            if (index < 0 || index >= candidates.size()) {
                throw new Malformed("the message indexes " + indexes + " name none of the schema's messages");
            }
            message = message(candidates.get(index));
            candidates = message.nested();
        }
        return requireNonNull(message);
    }

    /** The full name of a field's message or enum. */
    String typeOf(Field field) {
        String name = find(field.type(), field.scope());
        if (name == null) {
            throw new BadMessage("neither it nor its references define the type " + field.type());
        }
        return name;
    }

    ProtoMessage message(String name) {
        return requireNonNull(messages.get(name));
    }

    boolean isMapEntry(String name) {
        ProtoMessage message = messages.get(name);
        return message != null && message.mapEntry();
    }

    @Nullable
    Map<Integer, String> enumeration(String name) {
        return enums.get(name);
    }

    /** Looks from the innermost scope outwards. A scope is empty or ends with a dot. */
    private @Nullable String find(String type, String scope) {
        boolean absolute = type.startsWith(".");
        for (int end = absolute ? 0 : scope.length(); ; end = scope.lastIndexOf('.', end - 2) + 1) {
            String name = scope.substring(0, end) + type.substring(absolute ? 1 : 0);
            if (messages.containsKey(name) || enums.containsKey(name) || WellKnownTypes.contains(name)) {
                return name;
            }
            if (end == 0) {
                return null;
            }
        }
    }

    /** An import that cannot be had is a fault only when one of its types is needed. */
    private ProtoParsing.File load(String name, String text, Map<String, String> references) {
        ProtoParsing.File file = ProtoParsing.parse(name, text, this);
        files.put(name, file);
        for (String imported : file.imports()) {
            if (!files.containsKey(imported)) {
                String source = references.containsKey(imported) ? references.get(imported) : builtIn(imported);
                if (source != null) {
                    load(imported, source, references);
                }
            }
        }
        return file;
    }

    private static @Nullable String builtIn(String name) {
        if (!BUILT_IN.matcher(name).matches()) {
            return null;
        }
        try (InputStream source = ProtoTypes.class.getResourceAsStream("/" + name)) {
            return source == null ? null : new String(source.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
