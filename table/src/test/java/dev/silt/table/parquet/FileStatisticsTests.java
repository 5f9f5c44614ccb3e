package dev.silt.table.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.core.expression.Projection;
import dev.silt.core.expression.SqlExpression;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileStatisticsTests {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            -3Y                                     | -3                         | -3
            0.00000001                              | 0.00000001                 | 0.00000001
            0.1F                                    | 0.10000000149011612        | 0.10000000149011612
            DATE '1500-01-01'                       | "1500-01-01"               | "1500-01-01"
            TIMESTAMP '1969-12-31 23:59:59.9995'    | "1969-12-31T23:59:59.999Z" | "1970-01-01T00:00:00.000Z"
            TIMESTAMP_NTZ '2024-01-01 00:00:00'     | "2024-01-01T00:00:00.000"  | "2024-01-01T00:00:00.000"
            repeat('a', 40) | "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" | "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"
            TIMESTAMP '9999-12-31 23:59:59.999999'  | |
            double('NaN')                           | |
            float('Infinity')                       | |
            CAST(X'FF' AS STRING)                   | |
            X'01'                                   | |
            """)
    void boundsErrOutwardsOrAreLeftOut(String sql, String min, String max) {
        SqlExpression value = SqlExpression.compile(sql, new StructType());
        String stats = statsOf(
                new StructType().add("a", value.type()),
                Projection.of(List.of(value)).apply(InternalRow.empty()));
        assertThat(stats)
                .contains(
                        "\"minValues\":{" + (min == null ? "" : "\"a\":" + min) + "}",
                        "\"maxValues\":{" + (max == null ? "" : "\"a\":" + max) + "}");
    }

    @Test
    void coversTheFirst32Leaves() throws IOException {
        StructType schema = StructType.fromDDL("list ARRAY<STRUCT<a:INT,b:INT>>")
                .add("wide", new RandomRows(1).schema(40, 0))
                .add("late", DataTypes.IntegerType);
        JsonNode nulls = new ObjectMapper()
                .readTree(statsOf(schema, new GenericInternalRow(3)))
                .get("nullCount");
        assertThat(nulls.fieldNames()).toIterable().containsExactly("wide");
        assertThat(nulls.get("wide")).hasSize(31).allMatch(count -> count.asInt() == 1);
    }

    private static String statsOf(StructType schema, InternalRow row) {
        RowFileWriter writer = new RowFileWriter(OutputStream.nullOutputStream(), schema);
        writer.write(row);
        return writer.finish().stats();
    }
}
