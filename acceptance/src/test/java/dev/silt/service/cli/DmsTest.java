package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.files.parquet.ParquetWriting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;

/** The example pipelines over the folders of AWS DMS. */
class DmsTest extends Workspace {
    private static final Path EXAMPLE = Path.of(System.getProperty("silt.root"), "examples", "dms");
    private static final String PERIOD =
            "date_format(__START_AT, 'dd HH:mm'), nvl(date_format(__END_AT, 'dd HH:mm'), 'now')";
    private static final String PRODUCT =
            "optional binary dms_timestamp (STRING); required int32 id; optional binary name (STRING);";

    @Test
    void appliesCsvFolders() throws IOException {
        Files.copy(EXAMPLE.resolve("pipeline.yaml"), file);
        PathUtils.copyDirectory(EXAMPLE.resolve("s3"), folder.resolve("s3"));

        silt("run", "--once").exits(0);

        assertThat(rows("SELECT id, status, amount, _rescued_data IS NULL FROM orders ORDER BY id"))
                .containsExactly("10,paid,25.00,true", "12,paid,120.50,true", "13,open,7.25,true");
        assertThat(rows("SELECT id, nvl(city, '?'), " + PERIOD + " FROM customers ORDER BY id, __START_AT"))
                .containsExactly(
                        "1,Lagos,01 09:00,01 10:14",
                        "1,Accra,01 10:14,now",
                        "2,Oslo,01 09:00,02 08:29",
                        "3,?,01 09:00,now",
                        "4,Pune,01 10:14,02 08:29",
                        "4,Delhi,02 08:29,now");
    }

    @Test
    void appliesAParquetLoadAndTheChangesThatComeLater() throws IOException {
        Files.copy(EXAMPLE.resolve("parquet.yaml"), file);
        Path products = folder.resolve("s3/shop/products");
        ParquetWriting.write(
                products.resolve("LOAD00000001.parquet"),
                PRODUCT,
                CompressionCodecName.GZIP,
                List.of(product("09:00", 1, "pen"), product("09:00", 2, "ink")));
        silt("run", "--once").exits(0);

        ParquetWriting.write(
                products.resolve("20240301-101500123.parquet"),
                "optional binary Op (STRING);" + PRODUCT,
                CompressionCodecName.GZIP,
                List.of(
                        product("10:00", 1, "quill").andThen(row -> row.add("Op", "U")),
                        product("10:05", 2, "ink").andThen(row -> row.add("Op", "D"))));
        silt("run", "--once").exits(0);

        assertThat(rows("SELECT id, name FROM products")).containsExactly("1,quill");
        assertThat(rows("SELECT name, " + PERIOD + " FROM product_history ORDER BY id, __START_AT"))
                .containsExactly("pen,01 09:00,01 10:00", "quill,01 10:00,now", "ink,01 09:00,01 10:05");
    }

    private static Consumer<Group> product(String time, int id, String name) {
        return row -> row.append("dms_timestamp", "2024-03-01 " + time + ":00.000000")
                .append("id", id)
                .append("name", name);
    }
}
