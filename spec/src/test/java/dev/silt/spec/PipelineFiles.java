package dev.silt.spec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.silt.spec.model.InvalidPipeline;
import dev.silt.spec.model.Pipeline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.io.TempDir;

/** Writes pipeline files for a test and loads them. */
abstract class PipelineFiles {
    /** Five lines, after which a test writes its tables. */
    static final String HEAD = """
            name: shop
            storage: lake
            sources:
              events: {kafka: {topic: events, format: debezium-json}}
              rows: {kafka: {topics: [a, b], format: json}}
            """;

    static final String ONE_TABLE = HEAD + "tables: {orders: {apply_changes: {from: events}}}\n";

    final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path folder;

    Path write(String name, String text) {
        try {
            Files.createDirectories(folder.resolve(name).getParent());
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    Pipeline load(String text) {
        return load(text, null);
    }

    Pipeline load(String text, @Nullable String profile) {
        return PipelineLoader.load(write("pipeline.yaml", text), profile, environment);
    }

    List<String> problems(String text) {
        return problems(text, null);
    }

    List<String> problems(String text, @Nullable String profile) {
        InvalidPipeline invalid = catchThrowableOfType(InvalidPipeline.class, () -> load(text, profile));
        assertThat(invalid).as("a refusal").isNotNull();
        return invalid.getMessage().replace(folder + "/", "").lines().toList();
    }
}
