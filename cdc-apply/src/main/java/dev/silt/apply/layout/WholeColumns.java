package dev.silt.apply.layout;

import dev.silt.core.error.UserError;
import dev.silt.core.schema.FieldNames;
import dev.silt.spec.model.Format;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the values of one column from being split over two, and those of two from being mixed in one. */
final class WholeColumns {
    private static final Logger LOG = LoggerFactory.getLogger(WholeColumns.class);

    private final Offer offer;
    private final Definition definition;
    private final StructType stored;
    private final String table;

    WholeColumns(Offer offer, Layout layout) {
        this.offer = offer;
        this.definition = layout.definition();
        this.stored = layout.columns();
        this.table = layout.table().name();
    }

    void check() {
        FieldNames.distinctFields(offer.columns());
        definition.formerNames().forEach(this::requireFormerNameUnused);
        Definition.FlowMemory memory = definition.flows().get(offer.flow().name());
        if (memory != null) {
            new Renames(offer.flow()).targets().forEach((from, to) -> requireSpelling(from, to, memory));
            warnOfChanges(memory);
        }
    }

    private void requireFormerNameUnused(String former, String present) {
        boolean isMeant =
                offer.flow().select().containsKey(former) && FieldNames.indexOf(offer.columns(), present) >= 0;
        if (FieldNames.spells(offer.columns(), former)
                && FieldNames.indexOf(stored, former) < 0
                && FieldNames.indexOf(stored, present) >= 0
                && !isMeant) {
            throw new UserError(
                    "Column " + former + " of table " + table + " is now called " + present
                            + ", but its source has the old name",
                    "Add `renamed_columns: {%s: %s}`. If it is another column, add `select: {%s: %s}`."
                            .formatted(former, present, former, former));
        }
    }

    /** An entry that is spelled otherwise than its column has matched the wrong one, or none. */
    private void requireSpelling(String from, String to, Definition.FlowMemory memory) {
        int held = FieldNames.indexOf(stored, from);
        boolean inSource = FieldNames.spells(offer.source().schema(), from);
        if (held >= 0 && !to.equalsIgnoreCase(from) && !inSource && FieldNames.indexOf(offer.columns(), to) >= 0) {
            String name = stored.fields()[held].name();
            if (!name.equals(from)) {
                throw new UserError(
                        "renamed_columns has " + from + ", which table " + table + " spells " + name,
                        "Spell it so there.");
            }
        }
        int twin = FieldNames.indexOf(offer.columns(), from);
        if (held < 0 && inSource && twin >= 0 && !memory.firstColumns().contains(from)) {
            String name = offer.columns().fields()[twin].name();
            if (memory.firstColumns().contains(name) && FieldNames.indexOf(stored, to) >= 0) {
                throw new UserError(
                        "The source of table " + table + " now has both " + name + " and " + from + ", and " + to
                                + " holds the values of " + name,
                        "In renamed_columns, spell the entry " + name + ".");
            }
        }
    }

    /** No message says that a column was renamed, or dropped and added again, and a replay can look like either. */
    private void warnOfChanges(Definition.FlowMemory memory) {
        StructType source = offer.source().schema();
        List<String> before = memory.latestColumns();
        List<String> gone = before.stream()
                .filter(name -> FieldNames.indexOf(source, name) < 0 && FieldNames.indexOf(stored, name) >= 0)
                .toList();
        for (String name : source.fieldNames()) {
            if (before.contains(name) || !FieldNames.spells(offer.columns(), name)) {
                continue;
            }
            if (FieldNames.indexOf(stored, name) < 0 && !gone.isEmpty()) {
                LOG.warn(
                        "The source of table {} has lost {} and gained {}. If that is a rename, declare it in renamed_columns.",
                        table,
                        gone,
                        name);
            } else if (FieldNames.spells(stored, name)
                    && offer.flow().source().format() == Format.CAPTURED
                    && !offer.named().includes(name)) {
                LOG.warn(
                        "The source of table {} has added {}, in which the table may hold older values. `silt resync` replaces them.",
                        table,
                        name);
            }
        }
    }
}
