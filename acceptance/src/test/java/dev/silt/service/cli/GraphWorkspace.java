package dev.silt.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.core.json.RowJson;
import dev.silt.table.keyed.TableScan;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A workspace for whole pipelines, whose tables are read without the cost of a Spark job. */
abstract class GraphWorkspace extends Workspace {
    /** Writes a pipeline with no Kafka. */
    void defineOffline(String rest) throws IOException {
        Files.writeString(file, "name: test\nstorage: lake\nhttp: {port: 0}\n" + rest);
    }

    /** Puts a file in place whole, as a careful producer does. */
    void land(String name, String... lines) throws IOException {
        Path target = folder.resolve(name);
        Files.createDirectories(target.getParent());
        Files.move(Files.write(folder.resolve("draft"), List.of(lines)), target, StandardCopyOption.REPLACE_EXISTING);
    }

    Invocation update(String... options) {
        return silt(
                "run", Stream.concat(Stream.of("--once"), Stream.of(options)).toArray(String[]::new));
    }

    /** These columns of each row, joined by spaces, in order. A table that does not exist has no rows. */
    List<String> stored(String table, String... columns) {
        List<String> lines = new ArrayList<>();
        scan(
                table,
                row -> lines.add(Stream.of(columns)
                        .map(column -> String.valueOf(row.<Object>getAs(column)))
                        .collect(Collectors.joining(" "))));
        return lines.stream().sorted().toList();
    }

    /** A table's columns without Silt's own, and then each row as JSON, in order. */
    static List<String> dump(Path table) {
        TableFolder place = TableFolder.local(table);
        Snapshot snapshot = DeltaLog.latest(place).orElseThrow();
        StructType visible = new StructType(Stream.of(snapshot.schema().fields())
                .takeWhile(field -> !field.name().equals("__cdc"))
                .toArray(StructField[]::new));
        RowJson json = RowJson.of(visible);
        List<String> rows = new ArrayList<>();
        TableScan.read(place, snapshot, row -> rows.add(json.text(row)));
        return Stream.concat(Stream.of(visible.toDDL()), rows.stream().sorted()).toList();
    }

    long versionOf(String table) {
        return DeltaLog.latest(folderOf(table)).orElseThrow().version();
    }

    /** The details of a table's events of one type, oldest first. */
    List<JsonNode> events(String type, String table) {
        List<Row> found = new ArrayList<>();
        scan("event_log", found::add);
        return found.stream()
                .filter(row -> row.getAs("event_type").equals(type)
                        && table.equals(row.<Row>getAs("origin").getAs("table")))
                .sorted(Comparator.comparing(row -> row.<Timestamp>getAs("timestamp")))
                .map(row -> parse(row.getAs("details")))
                .toList();
    }

    TableFolder folderOf(String table) {
        return TableFolder.local(folder.resolve("lake").resolve(table));
    }

    private void scan(String table, Consumer<Row> action) {
        TableFolder place = folderOf(table);
        DeltaLog.latest(place)
                .ifPresent(snapshot -> TableScan.read(
                        place,
                        snapshot,
                        row -> action.accept((Row) CatalystTypeConverters.convertToScala(row, snapshot.schema()))));
    }

    static JsonNode parse(String json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
