package dev.silt.bench.peer;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** A peer's way to apply one micro-batch of decoded changes: the source's columns, {@link #LSN} and {@link #DELETED}. */
public interface BatchWriter {
    String TABLE = "orders";
    String LSN = "__lsn";
    String DELETED = "__deleted";

    void write(Dataset<Row> changes, long batchId, long messages);
}
