package dev.silt.service.catalog;

import dev.silt.apply.layout.Definition;
import dev.silt.core.error.UserError;
import dev.silt.core.storage.StoragePath;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.log.LogFiles;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The Delta tables in a pipeline's storage. */
public record StoredTables(StoragePath storage) {

    public List<String> names() {
        return names(Set.of());
    }

    /** The {@code known} folders were tables before, and are taken to be so while they are there. */
    public List<String> names(Set<String> known) {
        try {
            return TableFolder.at(storage).list("").stream()
                    .filter(name -> name.matches("\\w+") && (known.contains(name) || has(name)))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public boolean has(String name) {
        try {
            return TableFolder.at(storage).exists(name + "/" + LogFiles.FOLDER);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A table that starts from the latest messages has a log before it has columns. One that Silt cannot read may have some. */
    public boolean hasColumns(String name) {
        try {
            return spelled(name)
                    .flatMap(this::latest)
                    .filter(table -> !table.schema().isEmpty())
                    .isPresent();
        } catch (UserError unreadable) {
            return true;
        }
    }

    /** A query may spell a replicated table's name in any case. */
    public Optional<String> spelled(String name) {
        return has(name)
                ? Optional.of(name)
                : names().stream().filter(name::equalsIgnoreCase).findFirst();
    }

    /** The columns that tell a table's rows apart: none for one without keys. Empty while the table has no columns. */
    public Optional<List<String>> keysOf(String name) {
        return spelled(name).flatMap(this::latest).flatMap(table -> {
            Definition keyed = table.domain(Definition.DOMAIN, Definition.class).orElse(null);
            if (keyed == null) {
                return Optional.of(List.of());
            }
            Stream<String> version = keyed.scdType() == 2 ? Stream.of("__START_AT") : Stream.empty();
            return keyed.keys().isEmpty()
                    ? Optional.empty()
                    : Optional.of(Stream.concat(keyed.keys().stream(), version).toList());
        });
    }

    public Optional<Snapshot> latest(String name) {
        return DeltaLog.latest(TableFolder.at(storage.resolve(name)));
    }
}
