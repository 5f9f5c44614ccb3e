package dev.silt.table.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class FieldIdTests {
    private static Metadata id(int id) {
        return new MetadataBuilder().putLong(RowFileWriter.FIELD_ID, id).build();
    }

    @Test
    void fieldsAtAnyDepthHaveTheirIds() {
        StructType element = new StructType().add("x", DataTypes.IntegerType, true, id(8));
        MessageType schema = ParquetSchemas.of(new StructType().add("a", new ArrayType(element, true), true, id(7)));
        assertThat(schema.getType("a").getId().intValue()).isEqualTo(7);
        assertThat(schema.getType("a", "list", "element", "x").getId().intValue())
                .isEqualTo(8);
    }
}
