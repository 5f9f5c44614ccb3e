package dev.silt.ingest.order;

import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;

/** Hashes that are stored with tables, so they must never change. None is 0, which stands for nothing. */
public final class Hashes {
    private Hashes() {}

    public static long of(byte[] bytes) {
        return nonZero(XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length, 0));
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
