package dev.silt.table.keyed;

import dev.silt.core.memory.ByteArena;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/** The rows of one file that is yet to be written. */
final class HeldRows {
    private final int width;
    private final ByteArena rows = new ByteArena();
    private final RowNumbers.Builder numbers = new RowNumbers.Builder();

    HeldRows(int width) {
        this.width = width;
    }

    void add(UnsafeRow row) {
        int index = rows.allocate(row.getSizeInBytes());
        row.writeToMemory(rows.array(index), (long) Platform.BYTE_ARRAY_OFFSET + rows.offset(index));
    }

    RowNumbers.Builder numbers() {
        return numbers;
    }

    void forEach(Consumer<InternalRow> action) {
        UnsafeRow row = new UnsafeRow(width);
        for (int i = 0; i < rows.size(); i++) {
            row.pointTo(rows.array(i), (long) Platform.BYTE_ARRAY_OFFSET + rows.offset(i), rows.length(i));
            action.accept(row);
        }
    }
}
