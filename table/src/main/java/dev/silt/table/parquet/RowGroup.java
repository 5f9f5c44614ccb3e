package dev.silt.table.parquet;

import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** The rows that a writer holds in memory, as compressed pages. */
final class RowGroup {
    private final ColumnChunkPageWriteStore pages;
    private final ColumnWriteStore columns;
    private final FieldWriter[] fields;
    private long rows;

    RowGroup(StructType schema, MessageType parquetSchema, ParquetProperties properties) {
        pages = new ColumnChunkPageWriteStore(
                new PageCodecs().getCompressor(CompressionCodecName.SNAPPY),
                parquetSchema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength(),
                properties.getPageWriteChecksumEnabled());
        columns = properties.newColumnWriteStore(parquetSchema, pages);
        Iterator<ColumnDescriptor> leaves = parquetSchema.getColumns().iterator();
        fields = new FieldWriter[schema.size()];
        Arrays.setAll(fields, i -> FieldWriter.of(schema.fields()[i].dataType(), leaves, columns));
    }

    void write(InternalRow row, int[] ordinals) {
        for (int i = 0; i < fields.length; i++) {
            fields[i].write(row, ordinals[i], 0, 0);
        }
        columns.endRecord();
        rows++;
    }

    long bytes() {
        return columns.getBufferedSize();
    }

    void flushTo(ParquetFileWriter file) throws IOException {
        file.startBlock(rows);
        columns.flush();
        pages.flushToFileWriter(file);
        file.endBlock();
    }
}
