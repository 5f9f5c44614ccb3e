package dev.silt.capture.binlog.value;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes an INET4 or INET6 as MariaDB shows it. */
final class AddressText {
    private static final int GROUPS = 8;

    private AddressText() {}

    static String of(byte[] bytes) {
        if (bytes.length == Integer.BYTES) {
            return dotted(bytes);
        }
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        List<String> groups = Stream.generate(() -> Integer.toHexString(buffer.getChar()))
                .limit(GROUPS)
                .toList();
        int gapStart = 0;
        int gapLength = 0;
        int run = 0;
        for (int index = 0; index < GROUPS; index++) {
            run = groups.get(index).equals("0") ? run + 1 : 0;
            if (run > gapLength) {
                gapLength = run;
                gapStart = index - run + 1;
            }
        }
        if (gapStart == 0 && (gapLength == 6 || (gapLength == 5 && groups.get(5).equals("ffff")))) {
            return (gapLength == 5 ? "::ffff:" : "::") + dotted(bytes);
        }
        return gapLength == 0
                ? String.join(":", groups)
                : String.join(":", groups.subList(0, gapStart)) + "::"
                        + String.join(":", groups.subList(gapStart + gapLength, GROUPS));
    }

    private static String dotted(byte[] bytes) {
        return IntStream.range(bytes.length - Integer.BYTES, bytes.length)
                .mapToObj(index -> Integer.toString(bytes[index] & 0xff))
                .collect(Collectors.joining("."));
    }
}
