package dev.silt.capture.message;

import com.google.common.hash.Hashing;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.DatabaseSource;
import dev.silt.spec.model.Mask;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A source's masks, as they apply to one table. */
public final class Masks {
    private final TableName table;
    private final List<Mask> masks;
    private final String salt;

    public Masks(DatabaseSource source, TableName table) {
        this.table = table;
        this.masks = source.masks().stream()
                .filter(mask -> mask.tables().matches(table))
                .toList();
        this.salt = source.maskSalt();
    }

    /** Empty for a column that goes as it is. Where masks disagree, one that names it wins, and then the stricter. */
    public Optional<Mask.Action> of(String column) {
        return masks.stream()
                .filter(mask -> mask.matchesColumn(column))
                .max(Comparator.comparing(Mask::namesOneColumn).thenComparing(Mask::action))
                .map(Mask::action)
                .filter(action -> action != Mask.Action.KEEP);
    }

    /** Whether no mask says anything of it, not even to keep it. */
    public boolean isBare(String column) {
        return masks.stream().noneMatch(mask -> mask.matchesColumn(column));
    }

    /** Refuses columns that a mask names and misses, since the column may be there under another name. */
    public void check(List<String> columns, List<String> key) {
        for (Mask mask : masks) {
            if (mask.namesOneColumn()
                    && mask.action() != Mask.Action.KEEP
                    && columns.stream().noneMatch(mask::matchesColumn)) {
                throw new UserError(
                        mask.location() + ": the mask " + mask + " matches no column of " + table + ", which has "
                                + String.join(", ", columns),
                        "If the column was renamed, rename it in the mask. If it was dropped, remove the mask.");
            }
        }
        checkKey(key);
    }

    void checkKey(List<String> key) {
        for (String column : key) {
            if (of(column).orElse(null) == Mask.Action.DROP) {
                throw new UserError(
                        "A mask drops " + column + ", which is part of the key of " + table, "Use hash for it.");
            }
        }
    }

    /** Refuses a change of columns after which a bare one may be a masked one under a new name. */
    public void checkChange(List<String> before, List<String> after) {
        for (String masked : before) {
            List<String> heirs = of(masked).isEmpty() ? List.of() : possibleHeirs(masked, before, after);
            if (!heirs.isEmpty()) {
                throw new UserError(
                        "The column " + heirs.get(0) + " of " + table + " has no mask, and may be the masked column "
                                + masked + " under a new name",
                        "Add '" + table + "." + heirs.get(0)
                                + "' to the masks: hash or drop if it is, and keep if it is not.");
            }
        }
    }

    /** A renamed column stays in its place, also when a new column takes its name. */
    private List<String> possibleHeirs(String masked, List<String> before, List<String> after) {
        int place = before.indexOf(masked);
        int anchor = place - 1;
        while (anchor >= 0 && !after.contains(before.get(anchor))) {
            anchor--;
        }
        int from = anchor < 0 ? 0 : after.indexOf(before.get(anchor)) + 1;
        List<String> inPlace = after.subList(from, Math.min(after.size(), from + place - anchor));
        if (after.contains(masked)) {
            return inPlace.contains(masked)
                    ? List.of()
                    : inPlace.stream().filter(this::isBare).toList();
        }
        List<String> added =
                after.stream().filter(column -> !before.contains(column)).toList();
        boolean stillDeclared = !inPlace.isEmpty()
                && added.containsAll(inPlace)
                && inPlace.stream().noneMatch(this::isBare);
        return stillDeclared ? List.of() : added.stream().filter(this::isBare).toList();
    }

    /** Changes when these columns would reach Kafka otherwise, and gives nothing of the salt away. */
    public String fingerprint(List<String> columns) {
        String treatment = columns.stream()
                .flatMap(column ->
                        of(column).stream().map(action -> column + (action == Mask.Action.HASH ? "#" + hash("") : "-")))
                .collect(Collectors.joining("\n"));
        return treatment.isEmpty() ? "" : hash(treatment).substring(0, 8);
    }

    /** SHA-256 of the salt and then the text, in lower-case hexadecimal. */
    String hash(String text) {
        return Hashing.sha256().hashString(salt + text, StandardCharsets.UTF_8).toString();
    }
}
