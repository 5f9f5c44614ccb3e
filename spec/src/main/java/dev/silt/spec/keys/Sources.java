package dev.silt.spec.keys;

import dev.silt.spec.model.DatabaseSource;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.option.Block;
import dev.silt.spec.option.Option;
import dev.silt.spec.option.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A file's sources by name. One that has a mistake is there, but empty. */
record Sources(Map<String, Optional<KafkaSource>> topics, Map<String, Optional<DatabaseSource>> databases) {

    static Sources lower(Map<String, Block> blocks, SourceKeys.Context context) {
        Sources sources = new Sources(new LinkedHashMap<>(), new LinkedHashMap<>());
        blocks.forEach((name, block) -> {
            block.requireOne(SourceKeys.KAFKA, SourceKeys.DATABASE);
            if (block.has(SourceKeys.DATABASE) && !block.has(SourceKeys.KAFKA)) {
                sources.databases.put(name, SourceKeys.lowerDatabase(name, block, context));
            } else {
                sources.topics.put(name, SourceKeys.lower(name, block, context));
            }
        });
        DatabaseKeys.requireSeparateSlots(
                sources.databases.values().stream().flatMap(Optional::stream).toList(), blocks);
        return sources;
    }

    /** The Kafka source that a key of a flow names. */
    Optional<KafkaSource> named(Block flow, Option<String> option) {
        return flow.find(option).flatMap(name -> {
            if (databases.containsKey(name)) {
                flow.refuse(
                        option,
                        "names a database, which has many tables. Move these settings to replicate." + name
                                + ".tables, under the name of the source table.");
            } else if (!topics.containsKey(name)) {
                flow.refuse(option, "names no source. " + Spelling.suggest(name, topics.keySet()));
            }
            return topics.getOrDefault(name, Optional.empty());
        });
    }

    List<String> names() {
        return Stream.concat(topics.keySet().stream(), databases.keySet().stream())
                .toList();
    }
}
