package dev.silt.capture.postgres.catalog;

import dev.silt.capture.postgres.type.NumberTypes;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.core.Oid;

/**
 * What the values of a column depend on, apart from events.
 *
 * @param asText 1 if its declaration makes text of a number or array, else 0
 * @param files a hash of the table's files, which a rewrite replaces
 * @param spellings a hash of each
 */
public record Encoding(
        int number, int type, int modifier, int asText, int version, int files, List<Integer> spellings) {
    private static final int FIXED_PARTS = 6;
    /** Each type holds the values of those before it. */
    private static final List<List<Integer>> LADDERS = List.of(
            List.of(Oid.INT2, Oid.INT4, Oid.INT8), List.of(Oid.FLOAT4, Oid.FLOAT8), List.of(Oid.VARCHAR, Oid.TEXT));

    public static Encoding of(Relation table, Relation.Attribute column) {
        return new Encoding(
                column.number(),
                (int) column.type(),
                column.modifier(),
                column.dimensions() > 1 || (column.type() == Oid.NUMERIC && !NumberTypes.isDecimal(column.modifier()))
                        ? 1
                        : 0,
                (int) column.version(),
                table.heaps().stream().map(Relation.Heap::file).toList().hashCode(),
                column.spellings().stream().map(String::hashCode).toList());
    }

    public static Encoding parse(String text) {
        List<Integer> parts = Stream.of(text.split(" ")).map(Integer::valueOf).toList();
        return new Encoding(
                parts.get(0),
                parts.get(1),
                parts.get(2),
                parts.get(3),
                parts.get(4),
                parts.get(5),
                parts.subList(FIXED_PARTS, parts.size()));
    }

    /** ALTER TYPE … USING shows as a column that was altered while its table was rewritten. */
    public boolean keepsValuesOf(Encoding earlier) {
        if (number != earlier.number || asText != earlier.asText || !spellings.containsAll(earlier.spellings)) {
            return false;
        }
        boolean rewritten = version != earlier.version && files != earlier.files;
        if (type != earlier.type) {
            boolean climbs = LADDERS.stream()
                    .anyMatch(ladder ->
                            ladder.contains(earlier.type) && ladder.indexOf(type) > ladder.indexOf(earlier.type));
            // A wider number takes a rewrite in any case.
            return climbs && !(type == Oid.TEXT && rewritten);
        }
        boolean gainsDecimals = type == Oid.NUMERIC
                && asText == 0
                && NumberTypes.declaredScale(modifier) > NumberTypes.declaredScale(earlier.modifier);
        return gainsDecimals || !rewritten;
    }

    @Override
    public String toString() {
        return Stream.concat(Stream.of(number, type, modifier, asText, version, files), spellings.stream())
                .map(String::valueOf)
                .collect(Collectors.joining(" "));
    }
}
