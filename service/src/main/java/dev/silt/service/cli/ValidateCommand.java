package dev.silt.service.cli;

import dev.silt.ingest.kafka.KafkaCluster;
import dev.silt.service.kafka.KafkaAccess;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "validate", description = "Checks a pipeline file and its expressions, and writes nothing.")
final class ValidateCommand extends PipelineCommand {
    @Option(names = "--connect", description = "Also checks each source, and prints the fixes that it needs.")
    boolean connect;

    ValidateCommand(Surroundings surroundings) {
        super(surroundings);
    }

    @Override
    public Integer call() {
        Pipeline pipeline = loadAndCheckExpressions();
        if (connect && !sourcesAreReady(pipeline)) {
            return Exit.REFUSED;
        }
        console.out()
                .println(file + " is valid. Tables: "
                        + pipeline.tables().stream().map(Table::name).collect(Collectors.joining(", ")));
        return Exit.DONE;
    }

    private boolean sourcesAreReady(Pipeline pipeline) {
        Optional<String> address = KafkaAccess.addressOf(pipeline.kafka());
        if (address.isEmpty()) {
            console.out()
                    .println(
                            "The embedded broker is not running. 'silt run' starts it and creates the topics that sources name.");
            return true;
        }
        boolean ready = true;
        try (KafkaCluster cluster = KafkaCluster.connect(address.get(), pipeline.kafka())) {
            for (KafkaSource source : pipeline.sources()) {
                List<String> fixes = cluster.check(source);
                ready &= fixes.isEmpty();
                (fixes.isEmpty() ? List.of("ready") : fixes)
                        .forEach(line -> console.out().println(source.name() + ": " + line));
                console.out().flush();
            }
        }
        return ready;
    }
}
