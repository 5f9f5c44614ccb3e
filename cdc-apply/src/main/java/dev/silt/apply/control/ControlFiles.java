package dev.silt.apply.control;

import dev.silt.core.json.VersionedJson;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One folder of what operators have ordered. It lies in storage beside the tables, so that every machine sees it and no
 * rebuild touches it.
 */
public final class ControlFiles {
    public static final String FOLDER = "_control";

    private final TableFolder root;
    private final String folder;

    /** @param root {@link #FOLDER} */
    public ControlFiles(TableFolder root, String folder) {
        this.root = root;
        this.folder = folder;
    }

    /** A hidden table's name has a slash and dots, and the result has neither. */
    public static String encode(String table) {
        return URLEncoder.encode(table, StandardCharsets.UTF_8)
                .replace(".", "%2E")
                .replace('%', '~');
    }

    public static String decode(String name) {
        return URLDecoder.decode(name.replace('~', '%'), StandardCharsets.UTF_8);
    }

    /** Without the files that are being written. */
    public List<String> names() {
        return unchecked(() -> root.list(folder)).stream()
                .filter(name -> !name.startsWith("."))
                .sorted()
                .toList();
    }

    public <T> Optional<T> read(String name, Class<T> type) {
        String path = folder + "/" + name;
        return unchecked(() -> root.read(path))
                .map(bytes -> VersionedJson.parse(
                        new String(bytes, StandardCharsets.UTF_8),
                        root.resolve(path).toString(),
                        type));
    }

    /** Returns false if the name is taken. */
    public boolean add(String name, Object record) {
        return unchecked(() -> root.putIfAbsent(
                folder + "/" + name, VersionedJson.print(record).getBytes(StandardCharsets.UTF_8)));
    }

    /** Adds a file whose name says all. */
    public void mark(String name) {
        add(name, Map.of("time", Instant.now().toString()));
    }

    public void delete(String name) {
        unchecked(() -> {
            root.delete(folder + "/" + name);
            return name;
        });
    }

    private interface Access<T> {
        T run() throws IOException;
    }

    private static <T> T unchecked(Access<T> access) {
        try {
            return access.run();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
