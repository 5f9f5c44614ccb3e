package dev.silt.ingest.value;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Reads Debezium's {@code {"scale": …, "value": …}}, the form of a NUMERIC that has no declared scale. */
final class VariableScaleReader implements ValueReader {
    private static final StructType PARTS =
            new StructType().add("scale", DataTypes.IntegerType).add("value", DataTypes.BinaryType);

    private final StructReader parts = PlainReaders.struct(PARTS, Typing.DECLARED);
    private final DataType target;

    VariableScaleReader(DataType target) {
        this.target = target;
    }

    /** Trailing zeros go, so that 1.0 and 1.00 are one key also as text. */
    @Override
    public Object read(JsonParser parser) throws IOException {
        InternalRow number = (InternalRow) parts.read(parser);
        Misfit.require(!number.anyNull());
        return Numbers.convert(
                Numbers.unscaled(number.getBinary(1), number.getInt(0)).stripTrailingZeros(), target);
    }
}
