package dev.silt.ingest.order;

import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;

/** Hashes that are stored with tables, so they must never change. None is 0, which stands for nothing. */
public final class Hashes {
    private Hashes() {}

    private static long of(byte[] bytes) {
        return nonZero(XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length, 0));
    }

    public static long ofKey(SourceRecord record) {
        byte[] key = record.key();
        return of(key == null ? new byte[0] : key);
    }

    public static long of(TableName table) {
        return of(of(table.schema()), of(table.table()));
    }

    static long of(String text) {
        return of(text.getBytes(StandardCharsets.UTF_8));
    }

    static long of(long first, long second) {
        return nonZero(XXH64.hashLong(first, XXH64.hashLong(second, 0)));
    }

    private static long nonZero(long hash) {
        return hash == 0 ? 1 : hash;
    }
}
