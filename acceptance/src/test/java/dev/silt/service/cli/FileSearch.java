package dev.silt.service.cli;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import net.jpountz.lz4.LZ4BlockInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.api.ReadSupport;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalInputFile;

/** Looks for a text in every file under some folders: in its name, in its bytes, and in what they decode to. */
final class FileSearch {
    private static final Configuration HADOOP = new Configuration();

    private FileSearch() {}

    static List<String> find(String text, Path... roots) throws IOException {
        List<String> found = new ArrayList<>();
        for (Path root : roots) {
            if (Files.exists(root)) {
                for (Path path : under(root)) {
                    if (path.toString().contains(text) || (Files.isRegularFile(path) && holds(path, text))) {
                        found.add(root.getParent().relativize(path).toString());
                    }
                }
            }
        }
        return found;
    }

    /** A running pipeline may delete a file while it is listed. */
    private static List<Path> under(Path path) {
        File[] children = path.toFile().listFiles();
        return Stream.concat(
                        Stream.of(path),
                        children == null
                                ? Stream.empty()
                                : Stream.of(children).flatMap(child -> under(child.toPath()).stream()))
                .toList();
    }

    private static boolean holds(Path file, String text) throws IOException {
        try {
            String raw = Files.readString(file, StandardCharsets.ISO_8859_1);
            if (raw.startsWith("LZ4Block")) {
                try (InputStream rows = LZ4BlockInputStream.newBuilder().build(Files.newInputStream(file))) {
                    raw = new String(rows.readAllBytes(), StandardCharsets.ISO_8859_1);
                }
            }
            if (file.toString().matches(".*/\\d{20}\\.log.*") && messagesHold(raw, text)) {
                return true;
            }
            return raw.contains(text) || (raw.startsWith("PAR1") && raw.endsWith("PAR1") && rowsHold(file, text));
        } catch (NoSuchFileException | FileNotFoundException deleted) {
            return false;
        }
    }

    /** A segment of a Kafka log, whose batches may be compressed. */
    private static boolean messagesHold(String segment, String text) {
        MemoryRecords batches = MemoryRecords.readableRecords(StandardCharsets.ISO_8859_1.encode(segment));
        return StreamSupport.stream(batches.records().spliterator(), false)
                .flatMap(message -> Stream.concat(
                        Stream.of(message.key(), message.value()),
                        Stream.of(message.headers())
                                .map(Header::value)
                                .filter(Objects::nonNull)
                                .map(ByteBuffer::wrap)))
                .anyMatch(part -> part != null
                        && StandardCharsets.ISO_8859_1.decode(part).toString().contains(text));
    }

    private static boolean rowsHold(Path file, String text) throws IOException {
        // The builder for a path reads Hadoop's settings anew each time.
        var builder =
                new ParquetReader.Builder<Group>(new LocalInputFile(file), new HadoopParquetConfiguration(HADOOP)) {
                    @Override
                    protected ReadSupport<Group> getReadSupport() {
                        return new GroupReadSupport();
                    }
                };
        try (ParquetReader<Group> reader = builder.build()) {
            for (Group row = reader.read(); row != null; row = reader.read()) {
                if (row.toString().contains(text)) {
                    return true;
                }
            }
            return false;
        }
    }
}
