package dev.silt.core.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.error.UserError;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WideningTests {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INT                | BIGINT               | BIGINT
            BIGINT             | TINYINT              | BIGINT
            STRING             | VOID                 | STRING
            VOID               | DATE                 | DATE
            FLOAT              | DOUBLE               | DOUBLE
            FLOAT              | SMALLINT             | FLOAT
            FLOAT              | INT                  | DOUBLE
            INT                | FLOAT                | DOUBLE
            DOUBLE             | BIGINT               | DOUBLE
            BIGINT             | DOUBLE               | DECIMAL(38,18)
            DECIMAL(38,18)     | DOUBLE               | DECIMAL(38,18)
            DECIMAL(38,18)     | BIGINT               | DECIMAL(38,18)
            DOUBLE             | DECIMAL(38,18)       | DOUBLE
            DECIMAL(10,2)      | DECIMAL(6,4)         | DECIMAL(12,4)
            DECIMAL(5,2)       | TINYINT              | DECIMAL(5,2)
            DECIMAL(5,2)       | INT                  | DECIMAL(12,2)
            TINYINT            | DECIMAL(4,1)         | DECIMAL(11,1)
            BIGINT             | DECIMAL(19,0)        | DECIMAL(20,0)
            BIGINT             | DECIMAL(18,0)        | BIGINT
            DATE               | TIMESTAMP_NTZ        | TIMESTAMP_NTZ
            TIMESTAMP_NTZ      | DATE                 | TIMESTAMP_NTZ
            STRING             | VARCHAR(3)           | STRING
            ARRAY<INT>         | ARRAY<BIGINT>        | ARRAY<BIGINT>
            MAP<INT,FLOAT>     | MAP<BIGINT,DOUBLE>   | MAP<BIGINT,DOUBLE>
            STRUCT<a:INT>      | STRUCT<b:DATE,A:BIGINT> | STRUCT<a:BIGINT,b:DATE>
            STRUCT<a:INT,b:INT>| STRUCT<B:INT,c:VOID> | STRUCT<a:INT,b:INT>
            DECIMAL(38,0)      | DECIMAL(2,1)         |
            DECIMAL(10,2)      | DOUBLE               |
            DOUBLE             | DECIMAL(30,2)        |
            DATE               | TIMESTAMP            |
            TIMESTAMP          | TIMESTAMP_NTZ        |
            STRING             | INT                  |
            STRUCT<a:INT>      | STRUCT<a:STRING>     |
            ARRAY<INT>         | INT                  |
            """)
    void findsTheCommonType(String stored, String incoming, String expected) {
        DataType storedType = DataType.fromDDL(stored);
        Optional<DataType> common = Widening.common(storedType, DataType.fromDDL(incoming));
        assertThat(common).isEqualTo(Optional.ofNullable(expected).map(DataType::fromDDL));
        if (stored.equals(expected)) {
            assertThat(common).containsSame(storedType);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a INT NOT NULL, b CHAR(2)                    | a INT, b STRING
            a VOID, b STRUCT<c:VOID>, d ARRAY<VARCHAR(1)> | d ARRAY<STRING>
            a MAP<STRING,STRUCT<b:VOID,c:INT NOT NULL>>  | a MAP<STRING,STRUCT<c:INT>>
            a ARRAY<VOID>, b MAP<STRING,VOID>, c STRUCT<> |
            """)
    void keepsWhatATableCanStore(String schema, String expected) {
        assertThat(Widening.storable(StructType.fromDDL(schema)))
                .isEqualTo(Optional.ofNullable(expected).map(StructType::fromDDL));
    }

    @ParameterizedTest
    @ValueSource(strings = {"INTERVAL DAY", "VARIANT"})
    void refusesOtherTypes(String type) {
        assertThatThrownBy(() -> Widening.storable(DataType.fromDDL("ARRAY<" + type + ">")))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(type);
    }

    @Test
    void refusesNamesThatDifferOnlyInCase() {
        StructType twins = StructType.fromDDL("id INT, ID INT");
        assertThatThrownBy(() -> Widening.storable(twins)).hasMessageContaining("`id` and `ID`");
        assertThatThrownBy(() -> Widening.common(StructType.fromDDL("id INT"), twins))
                .isInstanceOf(UserError.class);
    }
}
