package dev.silt.apply.layout;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.spec.PipelineLoader;
import dev.silt.spec.model.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenamesTest {
    @Test
    void databaseThatHasBothNamesHasTwoColumns(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("pipeline.yaml"), """
                name: test
                storage: lake
                sources: {shop: {database: {url: "postgresql://localhost/shop", user: silt}}}
                replicate: {shop: {defaults: {renamed_columns: {a: b}}}}
                """);
        Table table = PipelineLoader.load(file, null, Map.of())
                .tablesToCheck()
                .findFirst()
                .orElseThrow();
        Renames renames = new Renames(table.flows().get(0));

        assertThat(renames.resolve(StructType.fromDDL("a INT"), new StructType()))
                .isEqualTo(Map.of("b", List.of(0)));
        assertThatThrownBy(() -> renames.resolve(StructType.fromDDL("a INT, b INT"), new StructType()))
                .hasMessageContainingAll("both a and b", "select: {a: a}");
    }
}
