package dev.silt.service.run;

import dev.silt.service.metrics.Monitoring;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.Origin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tables of a run, to which more come while it goes on. Only the run's thread uses it. */
final class Roster implements AutoCloseable {
    private final TableSupervisor.Shared shared;
    private final Map<String, Opening> rebuilds;
    private final @Nullable Monitoring monitoring;
    private final Map<String, TableSupervisor> tables = new LinkedHashMap<>();
    private final Progress progress = new Progress();

    /** @param rebuilds by the names of the tables that start again from nothing */
    Roster(TableSupervisor.Shared shared, Map<String, Opening> rebuilds, @Nullable Monitoring monitoring) {
        this.shared = shared;
        this.rebuilds = rebuilds;
        this.monitoring = monitoring;
    }

    /** Enrols the table if it is new. */
    TableSupervisor table(String name, @Nullable Origin origin) {
        return tables.computeIfAbsent(name, absent -> {
            TableSupervisor table =
                    new TableSupervisor(name, origin, openingOf(name).mode(), shared);
            table.onCommit(progress.follow(table));
            if (monitoring != null) {
                table.onCommit(monitoring.meter(table));
            }
            return table;
        });
    }

    Opening openingOf(String name) {
        return rebuilds.getOrDefault(name, Opening.CONTINUE);
    }

    /** Takes back a failure that has no Delta table behind it. */
    void withdraw(String label) {
        TableSupervisor table = tables.remove(label);
        if (table != null) {
            shared.notices().withdraw(label);
            progress.forget(table);
            if (monitoring != null) {
                monitoring.forget(table);
            }
        }
    }

    List<TableSupervisor> failed() {
        return tables.values().stream()
                .filter(table -> table.state() == TableState.FAILED)
                .toList();
    }

    boolean isActive() {
        return tables.values().stream().anyMatch(table -> table.state().isActive());
    }

    Progress progress() {
        return progress;
    }

    /** Has each table commit what is in hand, and does not wait for that. */
    @Override
    public void close() {
        tables.values().forEach(TableSupervisor::stop);
    }
}
