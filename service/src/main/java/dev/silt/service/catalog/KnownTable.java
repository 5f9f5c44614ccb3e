package dev.silt.service.catalog;

import dev.silt.spec.model.Origin;
import dev.silt.spec.model.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that a command can name.
 *
 * @param name of the Delta table; one that was refused its name goes by where it comes from
 * @param origin null for one that is declared under {@code tables}
 * @param definition null for a replicated table that has not been written, or whose settings no longer suit it
 */
public record KnownTable(
        String name, @Nullable Origin origin, @Nullable Table definition) {

    /** Whether this is its name in the source, with or without the schema and the source. */
    public boolean hasSourceName(String written) {
        return origin != null
                && List.of(origin.table().table(), origin.table().toString(), origin.toString())
                        .contains(written);
    }
}
