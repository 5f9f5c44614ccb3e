package dev.silt.bench.view;

import static java.util.Objects.requireNonNull;

import dev.silt.bench.input.Input;
import dev.silt.bench.measure.Child;
import dev.silt.bench.measure.Progress;
import dev.silt.bench.measure.Usage;
import dev.silt.bench.measure.Worker;
import dev.silt.bench.measure.Worker.Outcome;
import dev.silt.bench.peer.RecomputeJob;
import dev.silt.bench.report.Result;
import dev.silt.bench.report.Units;
import dev.silt.bench.view.ViewHostJob.Verb;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Loaded inputs, and a warm process for each side. Silt's also writes the inputs, whichever sides run. */
public final class ViewRace implements AutoCloseable {
    private static final String NOT_COMPARED = "not compared";

    private final Field field;
    private final Inputs inputs;
    private final List<String> tables;
    private final Map<String, String> views;
    private final Path siltHome;
    private final Path peerHome;
    private final Path pipeline;
    private @Nullable Worker host;
    private @Nullable Worker peer;

    /** @param views the queries by their names */
    public ViewRace(Field field, ViewOptions options, Inputs inputs, Map<String, String> views) throws Exception {
        this.field = field;
        this.inputs = inputs;
        this.tables = inputs.tables().stream().map(Input::name).toList();
        this.views = views;
        this.siltHome = field.directory().resolve(inputs.name()).resolve("silt");
        this.peerHome = siltHome.resolveSibling("peer");
        this.pipeline = ViewPipeline.write(siltHome, inputs.tables(), views, options.incremental());
        load(options.loadedInputs(inputs));
    }

    /** Silt's process then starts anew, so that it is no warmer after a load than after a copy. */
    private void load(Optional<LoadedInputs> kept) throws Exception {
        if (kept.isPresent() && kept.get().exist()) {
            Progress.say("copying the inputs from %s", kept.get().folder());
            kept.get().restore(siltHome);
            return;
        }
        for (String table : tables) {
            apply(Verb.LOAD.name(), table);
        }
        close();
        if (kept.isPresent()) {
            Progress.say("copying the inputs to %s", kept.get().folder());
            kept.get().save(siltHome);
        }
    }

    public void change(List<String> changed, double percent) throws Exception {
        for (String table : changed) {
            apply(Verb.CHANGE.name(), table, String.valueOf(percent / 100));
        }
    }

    public Lap refresh(String view) throws Exception {
        Lap lap = refreshUnchecked(view);
        return new Lap(lap.silt(), lap.peer(), lap.technique(), verdict(view));
    }

    public Lap refreshUnchecked(String view) throws Exception {
        Result silt = null;
        String technique = "";
        if (field.silt() != null) {
            Outcome outcome = host().ask(Verb.REFRESH.name(), view);
            technique = outcome.answer().technique();
            silt = result(
                    view,
                    "Silt",
                    outcome.usage(),
                    technique + ": " + outcome.answer().reason());
        }
        Result recompute = field.peer() == null ? null : result(view, "Peer", recompute(view), "recompute");
        return new Lap(silt, recompute, technique, NOT_COMPARED);
    }

    /** Times a whole new process on each side. It ends the warm ones, and no change may follow. */
    Lap refreshCold(String view) throws Exception {
        close();
        Result silt = null;
        if (field.silt() != null) {
            var command = List.of(field.silt().launcher(), "run", pipeline.toString(), "--once", "--refresh", view);
            try (var child = new Child(command, storage().resolve(view), siltHome.resolve("output.log"))) {
                silt = result(view, "Silt", child.awaitExit(), "silt run --once");
            }
        }
        Result recompute = null;
        if (field.peer() != null) {
            long start = System.nanoTime();
            Usage usage = recompute(view);
            close();
            Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
            recompute =
                    result(view, "Peer", Usage.of(elapsed, usage.cpu(), usage.peakResidentBytes()), "a new process");
        }
        return new Lap(silt, recompute, "", verdict(view));
    }

    @Override
    public void close() throws IOException {
        List<Worker> running = Stream.of(host, peer).filter(Objects::nonNull).toList();
        host = null;
        peer = null;
        for (Worker worker : running) {
            worker.close();
        }
    }

    private void apply(String... request) throws Exception {
        Outcome outcome = host().ask(request);
        Progress.say(
                "%s: applied %s in %s",
                request[1],
                outcome.answer().reason(),
                Units.seconds(outcome.usage().elapsed()));
    }

    private Worker host() throws IOException {
        if (host == null) {
            String launcher = field.root().resolve("bench/java-as-silt").toString();
            String classPath = System.getProperty("java.class.path");
            host = new Worker(
                    "Silt",
                    List.of(
                            launcher,
                            "-cp",
                            classPath,
                            ViewHostJob.class.getName(),
                            pipeline.toString(),
                            inputs.name()));
        }
        return host;
    }

    private Usage recompute(String view) throws Exception {
        if (peer == null) {
            List<String> command = requireNonNull(field.peer()).java(RecomputeJob.class);
            command.addAll(List.of(peerHome.toString(), storage().toString()));
            command.addAll(tables);
            peer = new Worker("Peer", command);
        }
        return peer.ask(requireNonNull(views.get(view)), view).usage();
    }

    private String verdict(String view) throws Exception {
        if (field.silt() == null || field.peer() == null) {
            return NOT_COMPARED;
        }
        return field.referee()
                .verdict(
                        "equal",
                        check -> ViewCheck.problems(
                                check.read(storage().resolve(view)), check.read(peerHome.resolve(view))));
    }

    private Path storage() {
        return siltHome.resolve(ViewPipeline.STORAGE);
    }

    private static Result result(String view, String side, Usage usage, String detail) {
        Progress.say("%s: %s took %s (%s)", view, side, Units.seconds(usage.elapsed()), detail);
        return new Result(usage.elapsed(), usage, detail.replaceAll("[\\s|]+", " "));
    }
}
