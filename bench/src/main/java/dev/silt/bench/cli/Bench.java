package dev.silt.bench.cli;

import dev.silt.bench.RunFolder;
import dev.silt.bench.contender.Contender;
import dev.silt.bench.contender.Silt;
import dev.silt.bench.contender.SparkPeer;
import dev.silt.bench.crash.Campaign;
import dev.silt.bench.database.CommandsCommand;
import dev.silt.bench.database.DatabasePlan;
import dev.silt.bench.faults.FaultsCommand;
import dev.silt.bench.measure.Linux;
import dev.silt.bench.peer.PipelinePeerJob;
import dev.silt.bench.report.Report;
import dev.silt.bench.report.Units;
import dev.silt.bench.scale.ScaleOutCommand;
import dev.silt.bench.scale.SoakCommand;
import dev.silt.bench.shape.ShapesCommand;
import dev.silt.bench.view.ViewOptions;
import dev.silt.bench.workload.Plan;
import dev.silt.bench.workload.Referee;
import dev.silt.bench.workload.TableCheck;
import dev.silt.bench.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code bin/bench}. */
@Command(
        name = "bench",
        description =
                "Runs Silt beside its peers on the reference feed, on pipelines and on databases, and checks that their tables agree.",
        subcommands = {
            FaultsCommand.class,
            SoakCommand.class,
            ScaleOutCommand.class,
            ShapesCommand.class,
            CommandsCommand.class
        },
        sortOptions = false,
        showDefaultValues = true)
public final class Bench implements Callable<Integer> {
    private static final int MAX_EVENTS = 100_000_000;
    private static final int ROWS = 5_000_000;
    private static final int VIEW_ROWS = 50_000_000;
    private static final Set<Workload> OF_VIEWS = Set.of(Workload.VIEWS, Workload.TPCH);

    enum Side {
        SILT,
        PEERS
    }

    @Parameters(
            paramLabel = "WORKLOAD",
            description = "Any of: ${COMPLETION-CANDIDATES}. Default: all but views, tpch and the crashes.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    List<Workload> workloads = new ArrayList<>();

    @Option(
            names = "--rows",
            description = "Snapshot rows, or the input of a pipeline. Default: 5,000,000, and 50,000,000 in views.")
    @Nullable
    Integer givenRows;

    @Option(names = "--changes", description = "Changes after the snapshot. Default: as many as rows.")
    @Nullable
    Integer changes;

    @Option(names = "--history-changes", description = "Changes in the history workload, for both sides. Default: all.")
    @Nullable
    Integer historyChanges;

    @Option(names = "--warm-up-seconds", description = "Live changes before latency is measured.")
    int warmUpSeconds = 30;

    @Option(names = "--latency-seconds", description = "How long latency is measured.")
    int latencySeconds = 60;

    @Option(
            names = "--peer-gold",
            paramLabel = "recompute|stream",
            description = "How the peer keeps the last of the hops.")
    PipelinePeerJob.Gold peerGold = PipelinePeerJob.Gold.RECOMPUTE;

    @Option(names = "--updates", description = "Updates in the database workload.")
    int updates = 1_000_000;

    @Option(names = "--peer-overlap", description = "There, let the peer merge while its Debezium runs, not after it.")
    boolean peerOverlap;

    @Option(names = "--tables", description = "Tables in the tables workload.")
    int tableCount = 200;

    @Option(names = "--tables-seconds", description = "How long those tables are changed.")
    int tablesSeconds = 60;

    @Mixin
    ViewOptions viewOptions = new ViewOptions();

    @Option(names = "--crashes", description = "Kills for each database in crashes, and in pipeline-crashes.")
    int crashes = 12;

    @Option(names = "--seed", description = "The seed of all data and of the kills.")
    long seed = 1;

    @Option(names = "--only", paramLabel = "silt|peers", description = "Run one side.")
    @Nullable
    Side only;

    @Option(names = "--skip-checks", description = "Do not read the tables back.")
    boolean skipChecks;

    @Option(
            names = "--peer-java-option",
            paramLabel = "OPTION",
            description = "For the peers' JVM, such as -Dspark.sql.shuffle.partitions=4.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    List<String> peerJavaOptions = new ArrayList<>();

    @Mixin
    RunFolder folder = new RunFolder();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    private final Path root = Path.of(System.getProperty("silt.root"));

    public static void main(String[] arguments) {

        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Plan plan = plan();
        DatabasePlan databasePlan = databasePlan(plan.rows());
        List<Contender> contenders = contenders(plan);
        return folder.run(directory -> run(plan, databasePlan, contenders, directory));
    }

    private boolean run(Plan plan, DatabasePlan databasePlan, List<Contender> contenders, Path directory)
            throws Exception {
        try (TableCheck tables = skipChecks ? null : new TableCheck(directory)) {
            boolean viewsAlone = OF_VIEWS.containsAll(plan.workloads());
            String size = viewsAlone ? "Seed" : Units.count(plan.rows()) + " rows, seed";
            String setting = "%s. %s %d.".formatted(Linux.describeMachine(), size, seed);
            var races = new Races(plan, contenders, directory, new Referee(new Report(System.out, setting), tables));
            if (!viewsAlone) {
                races.runWithBroker(databasePlan, peerGold);
            }
            races.runViews(root, viewOptions, Objects.requireNonNullElse(givenRows, VIEW_ROWS));
            return races.referee().allAgree();
        }
    }

    private Plan plan() {
        viewOptions.mistake().ifPresent(mistake -> {
            throw new CommandLine.ParameterException(new CommandLine(this), mistake);
        });
        int rows = Objects.requireNonNullElse(givenRows, ROWS);
        int allChanges = Objects.requireNonNullElse(changes, rows);
        return new Plan(
                workloads.isEmpty()
                        ? EnumSet.complementOf(
                                EnumSet.of(Workload.VIEWS, Workload.TPCH, Workload.CRASHES, Workload.PIPELINE_CRASHES))
                        : EnumSet.copyOf(workloads),
                seed,
                within("--rows", rows, MAX_EVENTS),
                within("--changes", allChanges, MAX_EVENTS),
                within("--history-changes", Objects.requireNonNullElse(historyChanges, allChanges), allChanges),
                Duration.ofSeconds(within("--warm-up-seconds", warmUpSeconds, 3600)),
                Duration.ofSeconds(within("--latency-seconds", latencySeconds, 3600)));
    }

    private DatabasePlan databasePlan(int rows) {
        return new DatabasePlan(
                seed,
                rows,
                within("--updates", updates, MAX_EVENTS),
                peerOverlap,
                within("--tables", tableCount, 10_000),
                Duration.ofSeconds(within("--tables-seconds", tablesSeconds, 3600)),
                within("--crashes", crashes, Campaign.MIN_KILLS, 1000));
    }

    private int within(String option, int value, int limit) {
        return within(option, value, 1, limit);
    }

    private int within(String option, int value, int least, int limit) {
        if (value < least || value > limit) {
            throw new CommandLine.ParameterException(
                    new CommandLine(this),
                    "%s is %d. Give a number from %d to %d.".formatted(option, value, least, limit));
        }
        return value;
    }

    private List<Contender> contenders(Plan plan) throws IOException, InterruptedException {
        List<Contender> contenders = new ArrayList<>();
        if (only != Side.PEERS) {
            var silt = new Silt(root);
            if (!OF_VIEWS.containsAll(plan.workloads()) || viewOptions.commandLine()) {
                silt.build();
            }
            contenders.add(silt);
        }
        if (only != Side.SILT) {
            contenders.add(new SparkPeer(root, peerJavaOptions));
        }
        return contenders;
    }
}
