package dev.silt.apply.layout;

import static java.util.Objects.requireNonNull;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.jspecify.annotations.Nullable;

/** A row's values. Where the index keeps no rows, a stored row is known only by its digest. */
public final class Image {
    private final @Nullable UnsafeRow row;
    private final long digest;

    public Image(UnsafeRow row) {
        this.row = row;
        this.digest = 0;
    }

    public Image(long digest) {
        this.row = null;
        this.digest = digest;
    }

    public UnsafeRow row() {
        return requireNonNull(row, "The index keeps no rows for this table");
    }

    public long digest() {
        return row == null
                ? digest
                : XXH64.hashUnsafeBytes(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes(), 0);
    }

    boolean isSameAs(Image other) {
        return (row != null && other.row != null) ? row.equals(other.row) : digest() == other.digest();
    }
}
