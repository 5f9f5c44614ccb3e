package dev.silt.core.schema;

import dev.silt.core.error.UserError;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** The types of value that rows hold, as an enum so that per-row code can switch on them. */
public enum ValueKind {
    NULL(NullType.class),
    BOOLEAN(BooleanType.class),
    BYTE(ByteType.class),
    SHORT(ShortType.class),
    INT(IntegerType.class),
    LONG(LongType.class),
    FLOAT(FloatType.class),
    DOUBLE(DoubleType.class),
    DECIMAL(DecimalType.class),
    STRING(StringType.class),
    BINARY(BinaryType.class),
    DATE(DateType.class),
    TIMESTAMP(TimestampType.class),
    TIMESTAMP_NTZ(TimestampNTZType.class),
    STRUCT(StructType.class),
    ARRAY(ArrayType.class),
    MAP(MapType.class);

    private final Class<? extends DataType> typeClass;

    ValueKind(Class<? extends DataType> typeClass) {
        this.typeClass = typeClass;
    }

    /** Throws a {@link UserError} for a type that tables cannot hold, such as an interval. */
    public static ValueKind of(DataType type) {
        for (ValueKind kind : values()) {
            if (kind.typeClass.isInstance(type)) {
                return kind;
            }
        }
        throw new UserError(
                "A table cannot hold values of type " + type.sql(), "Cast them to another type, such as STRING.");
    }

    boolean isInteger() {
        return this == BYTE || this == SHORT || this == INT || this == LONG;
    }

    boolean isFloatingPoint() {
        return this == FLOAT || this == DOUBLE;
    }

    boolean isNumber() {
        return isInteger() || isFloatingPoint() || this == DECIMAL;
    }
}
