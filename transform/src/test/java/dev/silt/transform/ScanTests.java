package dev.silt.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.table.log.TableDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScanTests extends LakeTests {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "WHERE p = 2",
                "WHERE p = (SELECT max(p) - 1 FROM t)",
                "JOIN (SELECT p FROM u WHERE name = 'two') USING (p)"
            })
    void choosesPartitionsThatShareATask(String clause, @TempDir Path root) {
        try (Lake compiled = new Lake(root, Map.of())) {
            var definition = new TableDefinition(StructType.fromDDL("p INT, id INT"), List.of("p"), Map.of(), null);
            compiled.append("t", definition, 1, 10, 2, 20, 3, 30);
            compiled.append("u", "p INT, name STRING", 2, "two");
            compiled.flow("SELECT id, p FROM t " + clause, table).update();
        }
        assertThat(table.rows).containsExactly("20 2");
    }

    @Test
    void carriesNoSettingsOfYarn() {
        lake.append("t", "id INT", 1);
        lake.flow("SELECT * FROM t", table).update();
        assertThat(lake.spark().sparkContext().hadoopConfiguration().getPropsWithPrefix("yarn."))
                .isEmpty();
    }

    @Test
    void needsNoInput() {
        lake.flow("SELECT * FROM VALUES (1), (2) AS v(id)", table).update();
        assertThat(table.rows).containsExactly("1", "2");
    }
}
