package dev.silt.spec.keys;

import dev.silt.spec.model.Format;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.option.Block;
import dev.silt.spec.option.ListType;
import dev.silt.spec.option.Option;
import dev.silt.spec.option.ScalarType;
import dev.silt.spec.option.Scalars;
import dev.silt.spec.option.Section;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.spark.sql.types.StructType;

/** The keys of a source, and the source that they describe. */
final class SourceKeys {
    private static final ScalarType<String> TOPIC_NAME =
            Scalars.matching("topic", "a topic's name: letters, digits, '.', '_' and '-'", "[\\w.-]{1,249}");

    private static final Option<String> TOPIC = Option.optional("topic", TOPIC_NAME, "The topic to read.");
    private static final Option<List<String>> TOPICS =
            Option.optional("topics", ListType.oneOrMore(TOPIC_NAME), "Several topics, instead of `topic`.");
    private static final Option<Pattern> TOPIC_PATTERN = Option.optional(
            "topic_pattern",
            Scalars.text("regular expression", "a Java regular expression", SourceKeys::pattern),
            "Every topic whose whole name matches, instead of `topic`.");
    private static final Option<Format> FORMAT = Option.required(
            "format",
            Scalars.choice(List.of(Format.JSON, Format.DEBEZIUM_JSON)),
            "`json` is one row a message; `debezium-json` is a change event, with or without its schema.");

    private static final Option<Block> KAFKA = Option.required(
            "kafka",
            Section.of("topics", TOPIC, TOPICS, TOPIC_PATTERN, FORMAT),
            "It names the topics and their format.");
    private static final Option<StructType> SCHEMA = Option.optional(
            "schema",
            SchemaText.TYPE,
            "The row's columns, such as `id BIGINT, name STRING`. By default they come from the messages.");

    static final Section SECTION = Section.of("source", KAFKA, SCHEMA);

    private SourceKeys() {}

    /** Empty when the format is unknown. */
    static Optional<KafkaSource> lower(String name, Block source) {
        return source.find(KAFKA).flatMap(kafka -> {
            kafka.requireOne(TOPIC, TOPICS, TOPIC_PATTERN);
            return kafka.find(FORMAT)
                    .map(format -> new KafkaSource(
                            name,
                            kafka.find(TOPIC).map(List::of).orElse(kafka.list(TOPICS)),
                            kafka.find(TOPIC_PATTERN).orElse(null),
                            format,
                            source.find(SCHEMA).orElse(null)));
        });
    }

    private static Optional<Pattern> pattern(String text) {
        try {
            return Optional.of(text).filter(regex -> !regex.isEmpty()).map(Pattern::compile);
        } catch (PatternSyntaxException malformed) {
            throw new IllegalArgumentException(malformed.getDescription() + ".", malformed);
        }
    }
}
