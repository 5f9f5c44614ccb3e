package dev.silt.core.expression;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowEqualityTests {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            int(NULL)                      | int(NULL)                      | true
            int(NULL)                      | 0                              | false
            0                              | int(NULL)                      | false
            double('NaN')                  | double('NaN')                  | true
            float('-0.0')                  | 0F                             | true
            1.10                           | 1.11                           | false
            'a'                            | 'A'                            | false
            X'01'                          | X'01'                          | true
            array(1, NULL)                 | array(1, NULL)                 | true
            array(1, 2)                    | array(2, 1)                    | false
            array(1)                       | array(1, 1)                    | false
            struct(map('a', 1, 'b', NULL)) | struct(map('b', NULL, 'a', 1)) | true
            map('a', 1, 'b', 2)            | map('b', 1, 'a', 2)            | false
            map('a', 1, 'b', 2)            | map('a', 1, 'c', 2)            | false
            """)
    void comparesTheChosenColumnsOnly(String left, String right, boolean equal) {
        SqlExpression value = Sql.constant(left);
        StructType schema = StructType.fromDDL("ignored INT").add("value", value.type());
        RowEquality equality = RowEquality.on(schema, BitSet.valueOf(new long[] {0b10}));
        assertThat(equality.test(Sql.row(Sql.constant("1"), value), Sql.row(Sql.constant("2"), Sql.constant(right))))
                .isEqualTo(equal);
    }
}
