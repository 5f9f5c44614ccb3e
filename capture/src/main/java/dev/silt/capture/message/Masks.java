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

    /** Where two masks match, dropping wins. */
    public Optional<Mask.Action> of(String column) {
        return masks.stream()
                .filter(mask -> mask.matches(table, column))
                .map(Mask::action)
                .max(Comparator.naturalOrder());
    }

    /** Refuses columns that a mask names and misses, since the column may be there under another name. */
    public void check(List<String> columns, List<String> key) {
        for (Mask mask : masks) {
            if (mask.namesOneColumn() && columns.stream().noneMatch(column -> mask.matches(table, column))) {
                throw new UserError(
                        mask.location() + ": the mask " + mask + " matches no column of " + table + ", which has "
                                + String.join(", ", columns),
                        "If the column was renamed, rename it in the mask. If it was dropped, remove the mask.");
            }
        }
        for (String column : key) {
            if (of(column).orElse(null) == Mask.Action.DROP) {
                throw new UserError(
                        "A mask drops " + column + ", which is part of the key of " + table, "Use hash for it.");
            }
        }
    }

    /** Refuses a change of columns in which a masked one went and a bare one came, as in a rename. */
    public void checkChange(List<String> before, List<String> after) {
        List<String> gone = before.stream()
                .filter(column -> of(column).isPresent() && !after.contains(column))
                .toList();
        List<String> come = after.stream()
                .filter(column -> of(column).isEmpty() && !before.contains(column))
                .toList();
        boolean stillMasked = after.stream()
                        .filter(column -> of(column).isPresent() && !before.contains(column))
                        .count()
                >= gone.size();
        if (!stillMasked && !come.isEmpty()) {
            throw new UserError(
                    table + " has lost the masked column " + gone.get(0) + " and gained " + String.join(", ", come)
                            + ", which may be the same column",
                    "Mask the new name. If it needs no mask, run 'silt resync' with --tables and the table's name.");
        }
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
