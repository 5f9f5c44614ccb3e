package dev.silt.spec.keys;

import dev.silt.core.expression.FunctionDefinition;
import dev.silt.core.storage.StoragePath;
import dev.silt.spec.model.KafkaSettings;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Replication;
import dev.silt.spec.model.Sink;
import dev.silt.spec.model.SparkSettings;
import dev.silt.spec.model.Table;
import dev.silt.spec.model.View;
import dev.silt.spec.option.Block;
import dev.silt.spec.option.ListType;
import dev.silt.spec.option.MappingType;
import dev.silt.spec.option.Option;
import dev.silt.spec.option.Scalars;
import dev.silt.spec.option.Section;
import dev.silt.spec.query.Namespace;
import dev.silt.spec.query.Queries;
import dev.silt.spec.query.ViewText;
import dev.silt.spec.yaml.Node;
import dev.silt.spec.yaml.Problems;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The keys at the top of the file, and the pipeline that they describe. */
public final class PipelineKeys {
    private static final Option<String> NAME = Option.required(
            "name",
            Scalars.matching(
                    "text",
                    "an ASCII letter or digit, then letters, digits, '.', '_' and '-'",
                    "[A-Za-z0-9][\\w.-]{0,127}"),
            "It names the pipeline in logs and in Kafka.");
    private static final Option<String> STORAGE = Option.required(
            "storage",
            StorageKeys.PLACE,
            "It is the folder, local or in an object store, in which the table `t` is the Delta table `<storage>/t`.");
    private static final Option<Path> STATE_DIR =
            Option.withDefault("state_dir", Scalars.PATH, ".silt", "A local cache, which is safe to delete.");
    private static final Option<Duration> EVENT_LOG_RETENTION = Option.withDefault(
            "event_log_retention",
            FlowValues.RETENTION,
            "30d",
            "How long the [event log](event-log.md#retention) keeps an event, at least.");
    private static final Option<Block> KAFKA = Option.optional("kafka", SettingsKeys.KAFKA, "The Kafka cluster.");
    private static final Option<Block> SPARK =
            Option.optional("spark", SettingsKeys.SPARK, "The Spark session that runs queries.");
    private static final Option<Block> HTTP =
            Option.optional("http", SettingsKeys.HTTP, "Where `silt run` serves metrics and health.");
    public static final Option<Map<String, String>> VARIABLES = Option.optional(
            "variables",
            new MappingType<>(Scalars.ANY_TEXT),
            "Values for `${name}`, in this file and in included ones. They win over the environment.");
    public static final Option<List<String>> INCLUDE = Option.optional(
            "include",
            ListType.anyNumberOf(Scalars.TEXT),
            "Paths or globs of YAML and SQL files that hold more definitions.");
    private static final Option<Map<String, Block>> SOURCES =
            Option.optional("sources", new MappingType<>(SourceKeys.SECTION), "Where rows and changes come from.");
    private static final Option<Map<String, Block>> REPLICATE = Option.optional(
            "replicate",
            new MappingType<>(ReplicateKeys.SECTION),
            "The sources of which each table gets a Delta table.");
    private static final Option<Map<String, Block>> TABLES =
            Option.optional("tables", new MappingType<>(TableKeys.SECTION), "The Delta tables to keep.");
    private static final Option<Map<String, Block>> VIEWS =
            Option.optional("views", new MappingType<>(ViewKeys.TYPE), "Named queries that other queries read.");
    private static final Option<Map<String, Block>> FUNCTIONS = Option.optional(
            "functions", new MappingType<>(FunctionKeys.SECTION), "Functions that any query or expression may call.");
    private static final Option<Map<String, Block>> SINKS =
            Option.optional("sinks", new MappingType<>(SinkKeys.SECTION), "Streams to publish to Kafka.");
    private static final Option<Map<String, Block>> TESTS = Option.optional(
            "tests", new MappingType<>(TestKeys.SECTION), "What `silt test` runs; see [testing.md](testing.md).");
    private static final List<Option<?>> DEFINITIONS =
            List.of(SOURCES, REPLICATE, TABLES, VIEWS, FUNCTIONS, SINKS, TESTS);
    private static final Section PROFILE = Section.of(
                    "profile",
                    NAME,
                    STORAGE,
                    StorageKeys.HADOOP,
                    CatalogKeys.CATALOG,
                    STATE_DIR,
                    EVENT_LOG_RETENTION,
                    KAFKA,
                    SPARK,
                    HTTP,
                    TriggerKeys.TRIGGER,
                    NotificationKeys.NOTIFICATIONS,
                    VARIABLES,
                    INCLUDE)
            .and(DEFINITIONS);
    public static final Option<Map<String, Node>> PROFILES = Option.optional(
            "profiles",
            new MappingType<>(new ProfileType(PROFILE)),
            "Settings that `--profile NAME` lays over the rest.");

    public static final Section SECTION = new Section("pipeline", PROFILE.options()).and(List.of(PROFILES));
    public static final List<String> INCLUDABLE =
            DEFINITIONS.stream().map(Option::key).toList();

    private PipelineKeys() {}

    /** Goes on past problems, to find the rest. The result is whole only when there are none. */
    public static Pipeline lower(Block root, Path folder, Problems problems) {
        String name = root.find(NAME).orElse("");
        StoragePath home = StorageKeys.home(root, folder);
        StoragePath storage = root.find(STORAGE).map(home::resolve).orElse(home);
        Path stateDir = folder.resolve(root.get(STATE_DIR)).normalize();
        KafkaSettings kafka = SettingsKeys.kafka(root.get(KAFKA), name, folder, storage);
        if (storage.startsWith(StoragePath.of(stateDir)) || kafka.dataDir().startsWith(stateDir)) {
            root.refuse(
                    STATE_DIR,
                    "must be safe to delete, but holds the tables or the broker's data. Give it a folder of its own.");
        }
        Sources sources = Sources.lower(root.get(SOURCES), SettingsKeys.sourceContext(root.get(KAFKA), name, home));
        SparkSettings spark = SettingsKeys.spark(root.get(SPARK), folder);
        List<FunctionDefinition> functions = FunctionKeys.lower(root.get(FUNCTIONS), spark.jars());
        SharedNames.check(root.get(SOURCES), root.get(TABLES), root.get(VIEWS), root.get(SINKS));
        if (problems.count() == 0) {
            requireTables(root, sources);
        }
        requireReplication(root, sources);
        Inputs inputs = inputs(root, sources, functions, home, kafka, problems);
        List<Replication> replications = root.get(REPLICATE).entrySet().stream()
                .flatMap(entry ->
                        ReplicateKeys.lower(entry.getKey(), entry.getValue(), inputs, functions, problems).stream())
                .toList();
        List<View> views = ViewKeys.lower(root.get(VIEWS), inputs);
        List<Table> tables = TableKeys.lower(root.get(TABLES), inputs, functions, problems);
        List<Sink> sinks = SinkKeys.lower(root.get(SINKS), inputs);
        Pipeline pipeline = new Pipeline(
                name,
                storage,
                stateDir,
                root.get(EVENT_LOG_RETENTION),
                kafka,
                spark,
                SettingsKeys.http(root.get(HTTP)),
                TriggerKeys.lower(root, sources, home, storage, root.get(TABLES).keySet()),
                NotificationKeys.lower(root.get(NotificationKeys.NOTIFICATIONS)).orElse(null),
                CatalogKeys.lower(root, name),
                Stream.concat(sources.sound().values().stream(), inputs.queries().anonymousSources().stream())
                        .toList(),
                replications,
                tables,
                views,
                sinks,
                functions,
                TestKeys.lower(root.get(TESTS), folder));
        if (SettingsKeys.lacksDataDir(root.get(KAFKA), pipeline)) {
            root.refuse(
                    STORAGE,
                    "is an object store, which cannot hold the embedded broker's data. Set kafka.data_dir to a local folder that lasts, or set kafka.bootstrap_servers.");
        }
        return pipeline;
    }

    private static Inputs inputs(
            Block root,
            Sources sources,
            List<FunctionDefinition> functions,
            StoragePath folder,
            KafkaSettings kafka,
            Problems problems) {
        Map<String, Table.Kind> kinds = new LinkedHashMap<>();
        root.get(TABLES).forEach((name, table) -> kinds.put(name, TableKeys.kindOf(table)));
        boolean hasReplicas = !root.get(REPLICATE).isEmpty();
        Map<String, ViewText> views = ViewKeys.texts(root.get(VIEWS));
        Set<String> broken = new HashSet<>(sources.readable().keySet());
        broken.addAll(root.get(VIEWS).keySet());
        broken.removeAll(sources.sound().keySet());
        broken.removeAll(views.keySet());
        Namespace namespace = new Namespace(
                folder, sources.sound(), kinds, views, hasReplicas, functions, kafka.bootstrapServers(), broken);
        return new Inputs(
                sources,
                Stream.concat(kinds.keySet().stream(), root.get(VIEWS).keySet().stream())
                        .toList(),
                hasReplicas,
                new Queries(namespace, problems));
    }

    private static void requireReplication(Block root, Sources sources) {
        root.get(SOURCES).forEach((source, block) -> {
            if (root.isSound()
                    && sources.databases().containsKey(source)
                    && !root.get(REPLICATE).containsKey(source)) {
                block.refuse("is a database that nothing reads. Add 'replicate: {" + source + ": {}}', or remove it.");
            }
        });
    }

    private static void requireTables(Block root, Sources sources) {
        if (root.get(TABLES).isEmpty()
                && root.get(REPLICATE).isEmpty()
                && root.get(SINKS).isEmpty()
                && sources.databases().isEmpty()) {
            root.refuse("defines no tables. Add one under 'tables', or a source under 'replicate'.");
        }
    }
}
