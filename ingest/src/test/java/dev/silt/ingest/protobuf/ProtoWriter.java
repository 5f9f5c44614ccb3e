package dev.silt.ingest.protobuf;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.StructProto;
import com.google.protobuf.TextFormat;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.Schema;
import com.squareup.wire.schema.SchemaLoader;
import com.squareup.wire.schema.internal.SchemaEncoder;
import dev.silt.ingest.registry.MockRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A registered .proto file, and messages of its first type that Protobuf's own library writes. */
public record ProtoWriter(int id, FileDescriptor file) {
    private static final Map<String, FileDescriptor> BUILT_IN = Stream.of(
                    com.google.protobuf.TimestampProto.getDescriptor(),
                    com.google.protobuf.DurationProto.getDescriptor(),
                    com.google.protobuf.WrappersProto.getDescriptor(),
                    com.google.protobuf.EmptyProto.getDescriptor(),
                    StructProto.getDescriptor())
            .collect(Collectors.toMap(FileDescriptor::getName, file -> file));

    /** Other files that it imports must be in the folder already, and registered under their names. */
    public static ProtoWriter of(MockRegistry registry, Path folder, String text, String... references) {
        try {
            Files.writeString(folder.resolve("main.proto"), text);
            SchemaLoader loader = new SchemaLoader(folder.getFileSystem());
            loader.initRoots(List.of(Location.get(folder.toString())), List.of());
            FileDescriptor file = describe("main.proto", loader.loadSchema());
            return new ProtoWriter(registry.register("main", "PROTOBUF", text, references), file);
        } catch (IOException | DescriptorValidationException failure) {
            throw new IllegalStateException(text, failure);
        }
    }

    /** Takes Protobuf's text format. */
    public static byte[] body(Descriptor type, String text) {
        try {
            DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
            TextFormat.merge(text, message);
            return message.buildPartial().toByteArray();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Descriptor first() {
        return file.getMessageTypes().get(0);
    }

    public byte[] message(String text) {
        return framed(body(first(), text));
    }

    public byte[] framed(byte[] body) {
        return MockRegistry.framed(id, new byte[1], body);
    }

    private static FileDescriptor describe(String name, Schema schema)
            throws IOException, DescriptorValidationException {
        if (BUILT_IN.containsKey(name)) {
            return BUILT_IN.get(name);
        }
        FileDescriptorProto file = FileDescriptorProto.parseFrom(
                new SchemaEncoder(schema).encode(schema.protoFile(name)).toByteArray());
        List<FileDescriptor> imports = new ArrayList<>();
        for (String imported : file.getDependencyList()) {
            imports.add(describe(imported, schema));
        }
        return FileDescriptor.buildFrom(file, imports.toArray(FileDescriptor[]::new));
    }
}
