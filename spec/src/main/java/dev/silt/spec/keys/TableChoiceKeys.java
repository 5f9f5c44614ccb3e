package dev.silt.spec.keys;

import dev.silt.spec.model.NamePattern;
import dev.silt.spec.model.TableChoice;
import dev.silt.spec.option.Block;
import dev.silt.spec.option.ListType;
import dev.silt.spec.option.Option;
import dev.silt.spec.option.ScalarType;
import dev.silt.spec.option.Scalars;
import java.util.List;
import java.util.Optional;

/** The keys that choose among the tables of a source. */
final class TableChoiceKeys {
    static final ScalarType<NamePattern> PATTERN = Scalars.text(
            "table",
            "a table's name such as public.orders or public.*, of up to 400 characters and 8 '*'",
            text -> Optional.of(text).filter(TableChoiceKeys::isPattern).map(NamePattern::new));

    static final Option<List<NamePattern>> TABLES = Option.optional(
            "tables",
            ListType.oneOrMore(PATTERN),
            "The only source tables to read, as `schema.table` or `table`, where `*` is any text and case counts. By default all.");
    static final Option<List<NamePattern>> EXCLUDE_TABLES =
            Option.optional("exclude_tables", ListType.anyNumberOf(PATTERN), "Source tables to leave out.");

    private TableChoiceKeys() {}

    /** Matching takes longer with each wildcard. */
    static boolean isPattern(String text) {
        return !text.isEmpty()
                && text.length() <= 400
                && text.chars().filter(sign -> sign == '*').count() <= 8;
    }

    static TableChoice lower(Block block) {
        return new TableChoice(block.list(TABLES), block.list(EXCLUDE_TABLES));
    }
}
