package dev.silt.apply.codec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.scd.Entry;
import dev.silt.scd.Placement;
import dev.silt.scd.Provenance;
import dev.silt.scd.Sequence;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables hold these bytes, so a change to them needs a new format version and a migration. */
class BookkeepingTest {
    private static final Bookkeeping.Context<String> CONTEXT = new Bookkeeping.Context<>() {
        @Override
        public BitSet extend(BitSet unset, int known) {
            return unset;
        }

        @Override
        public String values(ByteReader rest) {
            return "row";
        }
    };

    static Stream<Arguments> format1() {
        Sequence five = Sequence.of(new ByteWriter().putOrdered(5).toArray());
        Sequence logged = new Sequence(new byte[] {1, 2}, 1, 300, -2, new byte[] {7});
        BitSet cells = BitSet.valueOf(new long[] {0b110});
        return Stream.of(
                Arguments.of(Entry.upsert(five, "row", Entry.NO_CELLS), "00 01 00 028105"),
                Arguments.of(
                        new Entry<>(five, null, Entry.NO_CELLS, Provenance.NONE, Placement.HIDDEN, -1, 9),
                        "01 00 00 028105 8109"),
                Arguments.of(
                        new Entry<>(
                                logged,
                                "row",
                                Entry.NO_CELLS,
                                Provenance.NONE,
                                new Placement(3, new byte[] {6}, new byte[] {8}),
                                -1,
                                0),
                        "60 03 0f 020102 8101 82012c 7efe 0107 0106 0108"),
                Arguments.of(
                        new Entry<>(
                                five,
                                "row",
                                cells,
                                new Provenance(five, List.of(new Provenance.Gift(five, cells))),
                                Placement.ROW,
                                -1,
                                0),
                        "0c 01 00028105 04 0106 03 00028105 00028105 0106"));
    }

    @ParameterizedTest
    @MethodSource("format1")
    void entriesHaveTheDocumentedBytes(Entry<String> entry, String hex) {
        byte[] expected = HexFormat.of().parseHex(hex.replace(" ", ""));
        ByteWriter out = new ByteWriter();
        Bookkeeping.write(entry, false, 4, 9, out);
        assertThat(out.toArray()).isEqualTo(expected);
        assertThat(Bookkeeping.read(new ByteReader(expected, 0), Entry.UNSAVED, CONTEXT))
                .isEqualTo(entry);
    }
}
