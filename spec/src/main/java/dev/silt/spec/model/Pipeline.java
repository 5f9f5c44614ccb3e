package dev.silt.spec.model;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A checked pipeline file. Its paths are absolute, and its sources and tables stand in the order written. */
public record Pipeline(
        String name,
        Path storage,
        Path stateDir,
        KafkaSettings kafka,
        SparkSettings spark,
        HttpSettings http,
        List<KafkaSource> sources,
        List<Table> tables) {

    public Optional<Table> table(String tableName) {
        return tables.stream()
                .filter(table -> table.name().equalsIgnoreCase(tableName))
                .findFirst();
    }
}
