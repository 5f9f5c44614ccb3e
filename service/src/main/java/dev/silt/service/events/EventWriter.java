package dev.silt.service.events;

import dev.silt.core.error.UserError;
import dev.silt.core.json.VersionedJson;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.yaml.Secrets;
import dev.silt.table.log.CommitConflict;
import dev.silt.table.log.TableDefinition;
import dev.silt.table.plain.PlainTable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Commits events to the event log's table, with those that the followed tables' logs give. One thread at a time uses it. */
final class EventWriter {
    private static final String DOMAIN = "silt.events";

    private final Pipeline pipeline;
    private final String update = UUID.randomUUID().toString();
    private final Secrets secrets;
    private final PlainTable table;

    /** Its fields are part of the storage format. */
    record Marks(Map<String, Follower.Mark> tables) {}

    EventWriter(Pipeline pipeline, Secrets secrets, PlainTable table) {
        this.pipeline = pipeline;
        this.secrets = secrets;
        this.table = table;
    }

    /** Another run may write here too, and may have accounted for the same commits meanwhile. */
    void write(List<Event> told, Map<String, Follower> followers) {
        while (true) {
            try {
                attempt(told, followers);
                return;
            } catch (CommitConflict lost) {
                // The marks are read again.
            }
        }
    }

    private void attempt(List<Event> told, Map<String, Follower> followers) {
        Map<String, Follower.Mark> marks = new TreeMap<>(table.snapshot()
                .flatMap(snapshot -> snapshot.domain(DOMAIN, Marks.class))
                .map(Marks::tables)
                .orElse(Map.of()));
        Map<Follower, Follower.News> news = new HashMap<>();
        List<Event> events = new ArrayList<>(told);
        followers.forEach((name, follower) -> read(follower, marks.get(name)).ifPresent(found -> {
            news.put(follower, found);
            marks.put(name, found.mark());
            events.addAll(found.events());
        }));
        if (!events.isEmpty()) {
            table.expire(pipeline.eventLogRetention());
            table.append(
                    new TableDefinition(Event.COLUMNS, List.of(), Map.of(), null),
                    events.stream()
                            .sorted(Comparator.comparing(Event::time))
                            .map(event -> event.toRow(pipeline.name(), update, secrets))
                            .toList(),
                    Map.of(DOMAIN, VersionedJson.print(new Marks(marks))));
        }
        news.forEach(Follower::logged);
    }

    private static Optional<Follower.News> read(Follower follower, Follower.@Nullable Mark mark) {
        try {
            return follower.readAfter(mark);
        } catch (UserError | UncheckedIOException unreadable) {
            // The table fails with that reason itself, and its mark stays where it is.
            return Optional.empty();
        }
    }
}
