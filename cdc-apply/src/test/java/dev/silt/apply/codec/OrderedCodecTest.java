package dev.silt.apply.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.schema.ValueKind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderedCodecTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BOOLEAN",
                "TINYINT",
                "SMALLINT",
                "INT",
                "BIGINT",
                "FLOAT",
                "DOUBLE",
                "DECIMAL(38,4)",
                "STRING",
                "BINARY",
                "STRUCT<a: STRING, b: BIGINT>",
                "ARRAY<STRING>"
            })
    void bytesSortAsSparkSortsTheValuesAndReadBack(String ddl) {
        DataType type = DataType.fromDDL(ddl);
        OrderedCodec codec = new OrderedCodec(type);
        Comparator<Object> spark = TypeUtils.getInterpretedOrdering(type);
        Random random = new Random(ddl.hashCode());
        for (int i = 0; i < 5000; i++) {
            Object left = value(type, random);
            Object right = value(type, random);
            assertThat(Integer.signum(Arrays.compareUnsigned(bytes(codec, left), bytes(codec, right))))
                    .as("%s and %s", left, right)
                    .isEqualTo(Integer.signum(spark.compare(left, right)));
            assertThat(spark.compare(codec.read(new ByteReader(bytes(codec, left), 0)), left))
                    .isZero();
        }
    }

    private static byte[] bytes(OrderedCodec codec, Object value) {
        ByteWriter out = new ByteWriter();
        codec.write(new GenericInternalRow(new Object[] {value}), 0, out);
        return out.toArray();
    }

    private static Object value(DataType type, Random random) {
        long number = random.nextLong() >> random.nextInt(64);
        double real = List.of(0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, number / 3.0, number / 7.0)
                .get(random.nextInt(6));
        byte[] bytes = new byte[random.nextInt(4)];
        IntStream.range(0, bytes.length).forEach(i -> bytes[i] = (byte) (random.nextInt(5) - 1));
        Function<DataType, Object> part = inner -> random.nextInt(4) == 0 ? null : value(inner, random);
        return switch (ValueKind.of(type)) {
            case BOOLEAN -> number < 0;
            case BYTE -> (byte) number;
            case SHORT -> (short) number;
            case INT -> (int) number;
            case LONG -> number;
            case FLOAT -> (float) real;
            case DOUBLE -> real;
            case DECIMAL ->
                Decimal.apply(new BigDecimal(BigInteger.valueOf(number).shiftLeft(random.nextInt(60)), 4), 38, 4);
            case STRING -> UTF8String.fromBytes(bytes);
            case BINARY -> bytes;
            case STRUCT ->
                new GenericInternalRow(Arrays.stream(((StructType) type).fields())
                        .map(StructField::dataType)
                        .map(part)
                        .toArray());
            default ->
                new GenericArrayData(Stream.generate(() -> part.apply(DataTypes.StringType))
                        .limit(random.nextInt(3))
                        .toArray());
        };
    }
}
