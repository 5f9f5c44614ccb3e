package dev.silt.capture.run;

import dev.silt.capture.database.SourceTable;
import dev.silt.capture.message.Masks;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.DatabaseSource;
import dev.silt.spec.model.Mask;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Stops the tables in which a column may have escaped the mask that was meant for it. */
final class MaskGuard {
    private final DatabaseSource source;

    /** The tables that each mask applies to. */
    private final Map<Mask, List<SourceTable>> masked = new LinkedHashMap<>();

    MaskGuard(DatabaseSource source, List<SourceTable> tables) {
        this.source = source;
        source.masks().stream()
                .filter(mask -> mask.action() != Mask.Action.KEEP)
                .forEach(mask -> masked.put(
                        mask,
                        tables.stream()
                                .filter(table -> mask.tables().matches(table.name()))
                                .toList()));
    }

    List<UserError> strayMasks() {
        return masked.entrySet().stream()
                .filter(entry -> entry.getValue().isEmpty())
                .map(entry -> stray(entry.getKey(), ""))
                .toList();
    }

    SourceTable checked(SourceTable table) {
        try {
            Masks masks = new Masks(source, table.name());
            masks.check(table.columnNames(), table.keyColumns());
            masked.forEach((mask, originals) -> table.columnNames().stream()
                    .filter(column -> mask.matchesColumn(column) && masks.isBare(column))
                    .forEach(column -> requireUnrelated(table, column, mask, originals)));
            return table;
        } catch (UserError unfit) {
            return table.obstacle() == null ? table.obstructedBy(unfit) : table;
        }
    }

    private void requireUnrelated(SourceTable table, String column, Mask mask, List<SourceTable> originals) {
        if (originals.isEmpty()) {
            throw stray(mask, ", and " + table.name() + " has such a column without a mask");
        }
        for (SourceTable original : originals) {
            if (isCopy(table, original)) {
                throw new UserError(
                        table.name() + " looks like a copy of " + original.name() + ", and its column " + column
                                + " has no mask",
                        "Put it in exclude_tables, or add '" + table.name() + "." + column
                                + "' to the masks, with keep if it needs none.");
            }
        }
    }

    /** As a backup, a detached partition and the work table of an online schema change are. */
    private static boolean isCopy(SourceTable table, SourceTable original) {
        long shared = original.columnNames().stream()
                .filter(table.columnNames()::contains)
                .count();
        return table.name()
                        .table()
                        .toLowerCase(Locale.ROOT)
                        .contains(original.name().table().toLowerCase(Locale.ROOT))
                && 3 * shared >= 2L * original.columns().size();
    }

    private UserError stray(Mask mask, String consequence) {
        return new UserError(
                mask.location() + ": the mask " + mask + " matches no table of source " + source.name() + consequence,
                "Correct its table's name, whose case counts, or remove it.");
    }
}
