package dev.silt.service.run;

import dev.silt.catalog.CatalogSync;
import dev.silt.service.catalog.StoredTables;
import dev.silt.service.cluster.Role;
import dev.silt.service.events.EventLog;
import dev.silt.service.flow.Lanes;
import dev.silt.service.flow.Timetable;
import dev.silt.service.logs.Console;
import dev.silt.service.metrics.Monitoring;
import dev.silt.service.notify.Notifier;
import dev.silt.service.plan.RunPlan;
import dev.silt.service.status.Author;
import dev.silt.service.status.NoticeBoard;
import dev.silt.spec.model.Pipeline;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One run of a pipeline, from the checks that can refuse it to its last commit. */
public final class PipelineRun {
    private final Pipeline pipeline;
    private final RunPlan plan;
    private final Console console;
    private final CompletableFuture<Void> stopRequest;
    private final Clock scheduleClock;

    public PipelineRun(Pipeline pipeline, RunPlan plan, Console console, CompletableFuture<Void> stopRequest) {
        this(pipeline, plan, console, stopRequest, Clock.systemUTC());
    }

    public PipelineRun(
            Pipeline pipeline,
            RunPlan plan,
            Console console,
            CompletableFuture<Void> stopRequest,
            Clock scheduleClock) {
        this.pipeline = pipeline;
        this.plan = plan;
        this.console = console;
        this.stopRequest = stopRequest;
        this.scheduleClock = scheduleClock;
    }

    /** Blocks until every table has stopped or failed and no more can come, and returns the names of those that failed. */
    public List<String> execute() throws InterruptedException {
        return executeAs(Set.of());
    }

    /** With roles it is one replica of a cluster, and goes on until it is stopped. */
    public List<String> executeAs(Set<Role> roles) throws InterruptedException {
        RunHost.Kind kind = plan.once() ? RunHost.Kind.ONCE : RunHost.Kind.CONTINUOUS;
        try (RunHost host = new RunHost(pipeline, kind, roles, console, scheduleClock)) {
            try {
                return executeIn(host);
            } catch (RuntimeException failure) {
                host.failed(plan, failure);
                throw failure;
            }
        }
    }

    List<String> executeIn(RunHost host) throws InterruptedException {
        try (RunSetup setup = new RunSetup(pipeline, plan, host)) {
            return supervise(host, setup, setup.check());
        }
    }

    private List<String> supervise(RunHost host, RunSetup setup, RunSetup.Checked checked) throws InterruptedException {
        NoticeBoard board = new NoticeBoard(pipeline);
        Monitoring monitoring = host.monitoring();
        host.notifier().started(Notifier.RUN);
        CatalogSync catalog = catalog();
        try (catalog;
                Author notices = host.join(board);
                EventLog events = new EventLog(pipeline, console, Clock.systemUTC())) {
            events.update(EventLog.Update.RUNNING, plan.describe());
            events.createForReaders();
            Timetable timetable = new Timetable(
                    pipeline,
                    plan,
                    checked.workload(),
                    scheduleClock,
                    monitoring == null ? (view, technique) -> {} : monitoring::countRefresh);
            Lanes lanes = setup.lanes(checked.workload(), timetable, events);
            Supervision.Outlets outlets = new Supervision.Outlets(
                    console, notices, monitoring, plan.once() ? null : host.routes(), host.live(), host.notifier());
            List<String> failed = new Supervision(
                            pipeline, plan, checked.rebuilds(), lanes, outlets, host.cluster(), stopRequest)
                    .run();
            events.update(outcome(failed), Map.of("failed", failed));
            if (!stopRequest.isDone()) {
                host.notifier().workIsDone();
            }
            return failed;
        }
    }

    private @Nullable CatalogSync catalog() {
        StoredTables stored = new StoredTables(pipeline.storage());
        return pipeline.catalog() == null
                ? null
                : new CatalogSync(
                        pipeline.catalog(),
                        pipeline.name(),
                        pipeline.storage(),
                        known -> Set.copyOf(stored.names(known)),
                        problem -> console.warning(null, "warning: " + problem));
    }

    private EventLog.Update outcome(List<String> failed) {
        if (!failed.isEmpty()) {
            return EventLog.Update.FAILED;
        }
        return stopRequest.isDone() ? EventLog.Update.STOPPED : EventLog.Update.COMPLETED;
    }
}
