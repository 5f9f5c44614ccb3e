package dev.silt.core.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProjectionTests {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1Y                                  | BIGINT                     | 1L
            1.5F                                | DOUBLE                     | 1.5D
            9007199254740992L                   | DOUBLE                     | 9007199254740992D
            0.1D                                | DECIMAL(38,18)             | 0.1
            9223372036854775807L                | DECIMAL(38,18)             | 9223372036854775807L
            -1.25                               | DECIMAL(20,4)              | -1.25
            DATE '1500-03-01'                   | TIMESTAMP_NTZ              | '1500-03-01 00:00:00'
            NULL                                | ARRAY<INT>                 | NULL
            array(named_struct('B', 1, 'x', 2)) | ARRAY<STRUCT<a:INT,b:BIGINT>> | array(struct(NULL, 1))
            map(1, array(2, NULL))              | MAP<BIGINT,ARRAY<DOUBLE>>  | map(1, array(2, NULL))
            """)
    void convertsWithoutLoss(String value, String type, String expected) {
        assertThat(Sql.row(Sql.constant(value).convertTo(DataType.fromDDL(type))))
                .isEqualTo(Sql.row(Sql.constant("CAST(" + expected + " AS " + type + ")")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            9007199254740993L        | DOUBLE
            9223372036854775807L     | DOUBLE
            1E-19D                   | DECIMAL(38,18)
            1E20D                    | DECIMAL(38,18)
            double("NaN")            | DECIMAL(38,18)
            0.123456789012345678     | DOUBLE
            array(1.25)              | ARRAY<DECIMAL(5,1)>
            300                      | TINYINT
            """)
    void neverRounds(String value, String type) {
        SqlExpression converted = Sql.constant(value).convertTo(DataType.fromDDL(type));
        assertThatThrownBy(() -> Sql.row(converted))
                .isInstanceOf(EvaluationError.class)
                .hasMessageContaining("does not fit");
    }

    @Test
    void convertsRowsByName() {
        Projection projection = Projection.converting(
                StructType.fromDDL("dropped INT, B INT, c VOID"), StructType.fromDDL("a STRING, b BIGINT, c DATE"));
        SqlExpression absent = Sql.constant("NULL");
        assertThat(projection.apply(new GenericInternalRow(new Object[] {1, 2, null})))
                .isEqualTo(Sql.row(absent, Sql.constant("2L"), absent));
    }

    @Test
    void everyNanHasTheSameBytesAndZeroKeepsItsSign() {
        List<SqlExpression> column = List.of(SqlExpression.column(StructType.fromDDL("a DOUBLE"), 0));
        InternalRow oddNan = new GenericInternalRow(new Object[] {Double.longBitsToDouble(0xfff8000000000123L)});
        InternalRow negativeZero = new GenericInternalRow(new Object[] {-0.0});
        assertThat(Projection.of(column).apply(oddNan)).isEqualTo(Sql.row(Sql.constant("double('NaN')")));
        assertThat(Projection.of(column).apply(negativeZero).get(0, DataTypes.DoubleType))
                .isEqualTo(-0.0);
    }
}
