package dev.silt.spec.model;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Topics read in one format. It has either {@code topics} or a {@code topicPattern}. */
public record KafkaSource(
        String name,
        List<String> topics,
        @Nullable Pattern topicPattern,
        Format format,
        @Nullable StructType schema) {}
