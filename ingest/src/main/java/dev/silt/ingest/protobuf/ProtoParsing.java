package dev.silt.ingest.protobuf;

import com.squareup.wire.Syntax;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.ExtendElement;
import com.squareup.wire.schema.internal.parser.FieldElement;
import com.squareup.wire.schema.internal.parser.GroupElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.OneOfElement;
import com.squareup.wire.schema.internal.parser.OptionElement;
import com.squareup.wire.schema.internal.parser.ProtoFileElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.protobuf.ProtoMessage.Field;
import dev.silt.ingest.protobuf.ProtoMessage.Label;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads one .proto file into a set of types. All use of Wire is here. Its parser is taken without its linker, which
 * refuses groups and wants every import, also those that only define options.
 */
final class ProtoParsing {
    private static final Pattern MAP = Pattern.compile("map<\\s*(\\S+)\\s*,\\s*(\\S+)\\s*>");

    /** What a file imports, and the full names of its top-level messages. */
    record File(List<String> imports, List<String> publicImports, List<String> messages) {}

    private final ProtoTypes types;
    private final Label unlabelled;

    private ProtoParsing(ProtoTypes types, Label unlabelled) {
        this.types = types;
        this.unlabelled = unlabelled;
    }

    static File parse(String name, String text, ProtoTypes into) {
        ProtoFileElement file = ProtoParser.Companion.parse(Location.get(name), text);
        ProtoParsing parsing =
                new ProtoParsing(into, file.getSyntax() == Syntax.PROTO_3 ? Label.IMPLICIT : Label.OPTIONAL);
        String scope = file.getPackageName() == null ? "" : file.getPackageName() + ".";
        parsing.addExtensions(file.getExtendDeclarations(), scope);
        List<String> imports = Stream.of(file.getImports(), file.getPublicImports(), file.getWeakImports())
                .flatMap(List::stream)
                .toList();
        return new File(imports, file.getPublicImports(), parsing.addTypes(file.getTypes(), scope));
    }

    private List<String> addTypes(List<TypeElement> elements, String scope) {
        List<String> messages = new ArrayList<>();
        for (TypeElement element : elements) {
            String name = scope + element.getName();
            if (element instanceof MessageElement message) {
                addMessage(name, message);
                messages.add(name);
            } else if (element instanceof EnumElement enumeration) {
                Map<Integer, String> names = new HashMap<>();
                enumeration.getConstants().forEach(value -> names.putIfAbsent(value.getTag(), value.getName()));
                types.addEnum(name, names);
            }
        }
        return messages;
    }

    private void addMessage(String name, MessageElement message) {
        String scope = name + ".";
        List<Field> fields = new ArrayList<>();
        message.getFields().forEach(field -> fields.add(field(field, scope, ProtoMessage.NO_ONEOF, unlabelled)));
        message.getGroups().forEach(group -> fields.add(group(group, scope, ProtoMessage.NO_ONEOF)));
        for (int place = 0; place < message.getOneOfs().size(); place++) {
            int oneof = place;
            OneOfElement element = message.getOneOfs().get(oneof);
            element.getFields().forEach(field -> fields.add(field(field, scope, oneof, Label.OPTIONAL)));
            element.getGroups().forEach(group -> fields.add(group(group, scope, oneof)));
        }
        addExtensions(message.getExtendDeclarations(), scope);
        boolean mapEntry = message.getOptions().stream()
                .anyMatch(option -> option.getName().equals("map_entry")
                        && option.getValue().toString().equals("true"));
        types.add(new ProtoMessage(name, fields, addTypes(message.getNestedTypes(), scope), mapEntry));
    }

    private void addExtensions(List<ExtendElement> declarations, String scope) {
        for (ExtendElement declaration : declarations) {
            for (FieldElement field : declaration.getFields()) {
                types.addExtension(declaration.getName(), field(field, scope, ProtoMessage.NO_ONEOF, Label.OPTIONAL));
            }
        }
    }

    private Field field(FieldElement field, String scope, int oneof, Label otherwise) {
        Label label = field.getLabel() == null
                ? otherwise
                : Label.valueOf(field.getLabel().name());
        String type = field.getType();
        Matcher map = MAP.matcher(type);
        if (map.matches()) {
            label = Label.REPEATED;
            type = field.getName() + "$Entry";
            List<Field> entry = List.of(
                    ProtoMessage.plainField("key", 1, map.group(1), scope),
                    ProtoMessage.plainField("value", 2, map.group(2), scope));
            types.add(new ProtoMessage(scope + type, entry, List.of(), true));
        }
        Map<String, String> parameters = new HashMap<>();
        field.getOptions().stream()
                .filter(option -> option.getName().endsWith("field_meta"))
                .forEach(option -> addParameters(option, parameters));
        return new Field(field.getName(), field.getTag(), label, type, scope, oneof, false, parameters);
    }

    private Field group(GroupElement group, String scope, int oneof) {
        String name = scope + group.getName();
        List<Field> fields = group.getFields().stream()
                .map(field -> field(field, name + ".", ProtoMessage.NO_ONEOF, Label.OPTIONAL))
                .toList();
        types.add(new ProtoMessage(name, fields, List.of(), false));
        Label label = group.getLabel() == null
                ? Label.OPTIONAL
                : Label.valueOf(group.getLabel().name());
        return new Field(Fields.fold(group.getName()), group.getTag(), label, "." + name, scope, oneof, true, Map.of());
    }

    /** An option can spell its key-value pairs in several shapes. */
    private static void addParameters(Object value, Map<String, String> parameters) {
        if (value instanceof OptionElement option) {
            addParameters(option.getValue(), parameters);
        } else if (value instanceof List<?> list) {
            list.forEach(element -> addParameters(element, parameters));
        } else if (value instanceof Map<?, ?> map) {
            if (map.get("key") instanceof String key && map.get("value") instanceof String text) {
                parameters.put(key, text);
            }
            map.values().forEach(element -> addParameters(element, parameters));
        }
    }
}
