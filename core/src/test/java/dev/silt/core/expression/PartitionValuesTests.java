package dev.silt.core.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.error.UserError;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionValuesTests {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            true                                   | true
            -5Y                                    | -5
            double('-Infinity')                    | -Infinity
            0.00000001                             | 0.00000001
            'a/é'                                  | a/é
            X'0041'                                | "\0A"
            DATE '0001-02-03'                      | 0001-02-03
            TIMESTAMP '1969-12-31 23:59:59.999999' | 1969-12-31T23:59:59.999999Z
            TIMESTAMP_NTZ '2024-01-01 00:00:00'    | 2024-01-01 00:00:00.000000
            int(NULL)                              |
            """)
    void writesAndParsesTheProtocolsForms(String sql, String text) {
        SqlExpression value = Sql.constant(sql);
        UnsafeRow row = Sql.row(value);
        assertThat(PartitionValues.text(row, 0, value.type())).isEqualTo(text);
        assertThat(PartitionValues.parse(text, value.type())).isEqualTo(row.get(0, value.type()));
    }

    @Test
    void parsesOtherWritersForms() {
        assertThat(PartitionValues.parse("1970-01-01 00:00:01", DataTypes.TimestampType))
                .isEqualTo(1_000_000L);
        assertThat(PartitionValues.parse("1970-01-02", DataTypes.TimestampNTZType))
                .isEqualTo(86_400_000_000L);
        assertThat(PartitionValues.parse("", DataTypes.IntegerType)).isNull();
    }

    @Test
    void refusesBytesThatTheLogCannotHold() {
        assertThatThrownBy(() -> PartitionValues.text(Sql.row(Sql.constant("X'FF'")), 0, DataTypes.BinaryType))
                .isInstanceOf(UserError.class);
    }

    @Test
    void foldersAreEscapedAndBounded() {
        assertThat(PartitionValues.folder(List.of("a b", "c"), Arrays.asList("../é%", null)))
                .isEqualTo("a%20b=..%2F%C3%A9%25/c=__HIVE_DEFAULT_PARTITION__/");
        List<String> longNames = Collections.nCopies(12, "é".repeat(500));
        assertThat(PartitionValues.folder(longNames, longNames)).hasSizeLessThanOrEqualTo(600);
        assertThat(PartitionValues.folder(longNames.subList(0, 1), longNames)).hasSizeLessThan(255);
    }
}
