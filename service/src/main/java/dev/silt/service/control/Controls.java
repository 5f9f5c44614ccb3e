package dev.silt.service.control;

import static java.util.Objects.requireNonNull;

import dev.silt.append.Appender;
import dev.silt.apply.Applier;
import dev.silt.apply.control.RecordPlace;
import dev.silt.apply.control.Skips;
import dev.silt.apply.store.OutsideCommits;
import dev.silt.apply.write.OpenMode;
import dev.silt.core.error.UserError;
import dev.silt.service.catalog.KnownTable;
import dev.silt.service.catalog.KnownTables;
import dev.silt.service.catalog.StoredTables;
import dev.silt.service.events.EventLog;
import dev.silt.service.logs.Console;
import dev.silt.service.plan.Inlet;
import dev.silt.service.plan.Quarantines;
import dev.silt.service.status.Author;
import dev.silt.service.status.Notice;
import dev.silt.service.status.NoticeBoard;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Table;
import dev.silt.table.storage.TableFolder;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Pauses and resumes tables, for the command line and for HTTP. Each method returns what to tell the user. */
public final class Controls {
    private final Pipeline pipeline;
    private final Console console;
    private final Orders orders;
    private final NoticeBoard board;

    public Controls(Pipeline pipeline, Console console) {
        this.pipeline = pipeline;
        this.console = console;
        this.orders = new Orders(pipeline);
        this.board = new NoticeBoard(pipeline);
    }

    public String pause(String written) {
        String name = find(written).name();
        orders.pause(name);
        boolean stopped = board.awaitLeftAlone(Set.of(name));
        return "%s %s. To go on: %s"
                .formatted(
                        name,
                        stopped ? "is paused" : "will pause once it has committed what is in hand",
                        console.command("resume", name));
    }

    public String resume(String written, List<String> skipped) {
        List<RecordPlace> places = skipped.stream().map(RecordPlace::parse).toList();
        KnownTable table = find(written);
        String name = table.name();
        boolean isPaused = orders.read().paused().contains(name);
        Optional<TableState> state = board.read(name).map(Notice::state);
        boolean isRunning = state.filter(known -> known == TableState.RUNNING || known == TableState.STARTING)
                .isPresent();
        boolean isRestored = !isRunning && wasRestored(table);
        if (!isPaused && !isRestored && places.isEmpty()) {
            requireStopped(name, state, isRunning);
        }
        skip(table, places);
        if (isRestored) {
            takeRestoredVersion(table);
        }
        orders.reopen(name);
        orders.unpause(name);
        return name + " is resumed"
                + (places.isEmpty()
                        ? ""
                        : ", and quarantines "
                                + places.stream().map(RecordPlace::toString).collect(Collectors.joining(" and ")))
                + ". A running pipeline takes it up again, at its next update if it has a trigger, and so does the next run.";
    }

    private KnownTable find(String written) {
        KnownTable table = KnownTables.pick(new KnownTables(pipeline).withSinks(), written);
        if (Table.isLabel(table.name())) {
            throw new UserError(
                    table.name() + " has no Delta table", "Mend what its last error says, and start the run again.");
        }
        return table;
    }

    /** Without a notice the table may have failed on another machine. */
    private void requireStopped(String name, Optional<TableState> state, boolean isRunning) {
        if (isRunning) {
            throw new UserError(name + " is running", "Only a table that is paused or has failed needs to be resumed.");
        }
        if (state.equals(Optional.of(TableState.STOPPED))) {
            throw new UserError(
                    name + " was not stopped by a RESTORE, a pause or a failure, so there is nothing to resume",
                    "Use 'silt run'. If it has failed on another machine, pause it and then resume it.");
        }
        if (state.isEmpty() && !new StoredTables(pipeline.storage()).has(EventLog.TABLE)) {
            throw new UserError(name + " has not been written yet", "Start it with 'silt run'.");
        }
    }

    /** A hidden table reads the source for the table that it serves, and so takes the skip for it. */
    private void skip(KnownTable table, List<RecordPlace> places) {
        if (places.isEmpty()) {
            return;
        }
        List<Table> parts = table.origin() != null
                ? List.of()
                : Quarantines.of(pipeline, table.name()).stream()
                        .map(Quarantines.Target::table)
                        .toList();
        for (RecordPlace place : places) {
            if (table.origin() == null && parts.stream().noneMatch(part -> mayRead(part, place))) {
                throw new UserError(
                        table.name() + " does not read " + place.topic(),
                        "Give the place that its last error names. 'silt status' shows it.");
            }
        }
        Stream.concat(Stream.of(table.name()), parts.stream().map(Table::name))
                .distinct()
                .forEach(name -> places.forEach(new Skips(Orders.folderOf(pipeline), name)::add));
    }

    private static boolean mayRead(Table table, RecordPlace place) {
        return table.kind() != Table.Kind.MATERIALIZED
                && Inlet.allOf(table).stream()
                        .anyMatch(inlet -> inlet.source() instanceof KafkaSource topics
                                ? place.partition() >= 0
                                        && (topics.topicPattern() != null
                                                || topics.topics().contains(place.topic()))
                                : place.partition() < 0);
    }

    private boolean wasRestored(KnownTable table) {
        Table definition = table.definition();
        if (definition == null || definition.kind() == Table.Kind.MATERIALIZED) {
            return false;
        }
        return OutsideCommits.in(TableFolder.at(pipeline.storage().resolve(table.name())), table.name())
                .filter(OutsideCommits::hasUpheaval)
                .isPresent();
    }

    private void takeRestoredVersion(KnownTable table) {
        Table definition = requireNonNull(table.definition());
        try (Applier applier = new Applier(pipeline.storage(), pipeline.stateDir(), Clock.systemUTC())) {
            if (definition.kind() == Table.Kind.APPLY_CHANGES) {
                applier.open(definition, OpenMode.RESUME, report -> {}).finish().join();
            } else {
                new Appender(applier, pipeline.storage(), Clock.systemUTC())
                        .open(definition, OpenMode.RESUME, report -> {})
                        .close();
            }
        }
        try (Author notices = board.join()) {
            notices.post(table.name(), new Notice(TableState.RESUMED, null, null, table.origin()));
        }
    }
}
