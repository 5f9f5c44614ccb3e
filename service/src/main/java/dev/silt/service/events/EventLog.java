package dev.silt.service.events;

import dev.silt.core.event.FlowEvents;
import dev.silt.service.Failures;
import dev.silt.service.catalog.StoredTables;
import dev.silt.service.logs.Console;
import dev.silt.spec.graph.Feed;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Sink;
import dev.silt.spec.model.Table;
import dev.silt.spec.query.Namespace;
import dev.silt.table.plain.PlainTable;
import dev.silt.table.storage.TableFolder;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a run has to tell, on its way to the table {@code event_log}. Any thread may call it, and none waits for storage. */
public final class EventLog implements AutoCloseable {
    public static final StructType COLUMNS = Event.COLUMNS;

    public static final String TABLE = Namespace.EVENT_LOG;

    static final String FLOW_PROGRESS = "flow_progress";

    private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);
    private static final Duration INTERVAL = Duration.ofSeconds(5);

    /** Events wait here while storage fails. Counts are not among them, and cannot be lost. */
    private static final int MOST_WAITING = 100_000;

    private final Pipeline pipeline;
    private final Console console;
    private final Clock clock;
    private final EventWriter writer;
    private final Definitions definitions;
    private final BlockingQueue<Event> waiting = new LinkedBlockingQueue<>(MOST_WAITING);
    private final Map<String, Follower> followers = new ConcurrentHashMap<>();
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "silt-events"));

    private volatile boolean held;

    /** How a run stands. */
    public enum Update {
        RUNNING,
        COMPLETED,
        STOPPED,
        FAILED
    }

    /** Why a flow is not running. */
    public enum Setback {
        RETRYING,
        SKIPPED,
        FAILED
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A write reports its own failure.
    public EventLog(Pipeline pipeline, Console console, Clock clock) {
        this.pipeline = pipeline;
        this.console = console;
        this.clock = clock;
        this.definitions = new Definitions(pipeline, clock);
        this.writer = new EventWriter(pipeline, console.secrets(), PlainTable.open(folderOf(TABLE), clock));
        definitions.ofViews().forEach(this::tell);
        thread.scheduleWithFixedDelay(
                this::writeUnlessHeld, INTERVAL.toMillis(), INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Keeps events back while a statement writes to the table, at most until the run ends. */
    public void hold(boolean isHeld) {
        held = isHeld;
    }

    public void update(Update state, Map<String, ?> details) {
        String word = state.name().toLowerCase(Locale.ROOT);
        Map<String, Object> all = new TreeMap<>(details);
        all.put("state", word);
        Event.Level level = state == Update.FAILED ? Event.Level.ERROR : Event.Level.INFO;
        tell(new Event(clock.instant(), level, "update_progress", null, null, "Update " + word, null, all));
    }

    /** Logs the definition and the progress of each flow of a table. */
    public void follow(Table table) {
        followers.put(
                table.name(),
                new Follower(
                        folderOf(table.name()),
                        flow -> new Subject(table.name(), flow),
                        schema -> definitions.of(table, schema)));
    }

    /** Logs the quality of what passes through a hidden table. */
    public void follow(String hidden, Subject subject) {
        followers.put(hidden, new Follower(folderOf(hidden), flow -> subject, schema -> List.of()));
    }

    public void define(Sink sink) {
        definitions.flowsInto(sink.name(), null).forEach(this::tell);
    }

    /** Logs why a flow has stopped. A null flow stands for all that feed the table. */
    public void setback(Setback kind, String table, @Nullable String flow, String error) {
        String word = kind.name().toLowerCase(Locale.ROOT);
        tell(new Event(
                clock.instant(),
                kind == Setback.FAILED ? Event.Level.ERROR : Event.Level.WARN,
                FLOW_PROGRESS,
                table,
                flow,
                (flow == null ? table : new Subject(table, flow)) + ": " + word,
                error,
                Map.of("status", word)));
    }

    /** Counts the rows that a sink has published, which no table records. */
    public void published(String sink, long rows) {
        tell(
                Event.Level.INFO,
                FLOW_PROGRESS,
                new Subject(sink, sink),
                sink + " published " + rows + " rows",
                Map.of("status", "committed", "dataset", sink, "rows", rows));
    }

    public FlowEvents of(Subject subject) {
        return new FlowEvents() {
            @Override
            public void planned(String technique, String reason) {
                if (subject.isOutput()) {
                    tell(
                            Event.Level.INFO,
                            "planning_information",
                            subject,
                            subject + ": " + technique + ", " + reason,
                            Map.of("technique", technique, "reason", reason));
                }
            }

            @Override
            public void warn(String type, String message, Map<String, ?> details) {
                console.warning(subject.table(), "warning: " + subject + ": " + message);
                tell(Event.Level.WARN, type, subject, message, details);
            }
        };
    }

    private void tell(Event.Level level, String type, Subject subject, String message, Map<String, ?> details) {
        tell(new Event(clock.instant(), level, type, subject.table(), subject.flow(), message, null, details));
    }

    private void tell(Event event) {
        if (!waiting.offer(event)) {
            LOG.warn("The event log is too far behind to take: {}", event.message());
        }
    }

    /** A table or sink that reads the log would otherwise sit out the first update. */
    public void createForReaders() {
        boolean isRead = Stream.concat(
                        pipeline.tables().stream().flatMap(table -> Feed.of(table).stream()),
                        pipeline.sinks().stream().map(sink -> Feed.of(sink.name(), sink.query())))
                .flatMap(feed -> feed.reads().stream())
                .anyMatch(read -> read.source() == null && read.name().equalsIgnoreCase(TABLE));
        if (isRead && !new StoredTables(pipeline.storage()).hasColumns(TABLE)) {
            write();
        }
    }

    /** Commits the events that wait. */
    public void writeUnlessHeld() {
        if (!held) {
            write();
        }
    }

    private synchronized void write() {
        List<Event> told = List.copyOf(waiting);
        try {
            writer.write(told, followers);
            told.forEach(written -> waiting.remove());
        } catch (RuntimeException failure) {
            LOG.warn("The event log cannot be written: {}", Failures.describe(failure));
        }
    }

    private TableFolder folderOf(String table) {
        return TableFolder.at(pipeline.storage().resolve(table));
    }

    @Override
    public void close() {
        thread.shutdown();
        write();
    }
}
