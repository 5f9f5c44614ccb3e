package dev.silt.service.cli;

import dev.silt.capture.CaptureControl;
import dev.silt.core.error.UserError;
import dev.silt.ingest.kafka.KafkaCluster;
import dev.silt.service.cluster.Role;
import dev.silt.service.kafka.ConsumerGroup;
import dev.silt.service.kafka.KafkaAccess;
import dev.silt.service.kafka.Routings;
import dev.silt.service.kafka.SinkStates;
import dev.silt.service.status.NoticeBoard;
import dev.silt.service.status.Standby;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Replication;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "teardown", description = "Removes what Silt made in the source databases and in Kafka. Tables stay.")
final class TeardownCommand extends PipelineCommand {

    TeardownCommand(Surroundings surroundings) {
        super(surroundings);
    }

    @Override
    public Integer call() throws InterruptedException {
        Pipeline pipeline = load();
        NoticeBoard board = new NoticeBoard(pipeline);
        if (Standby.of(pipeline).isPresent()
                || board.hasReplicas()
                || board.readAll().values().stream()
                        .anyMatch(notice -> notice.state().isActive())) {
            throw new UserError("The pipeline is running", "Stop it first.");
        }
        if (pipeline.kafka().bootstrapServers() != null
                || Files.exists(pipeline.kafka().dataDir())
                || !pipeline.replications().isEmpty()) {
            removeAll(pipeline);
        }
        List<String> leftAlone = pipeline.replications().stream()
                .flatMap(replication -> Stream.ofNullable(replication.database()))
                .filter(database -> database.connector() instanceof Connector.ByClass)
                .map(DatabaseSource::name)
                .toList();
        leftAlone.forEach(source -> console.out()
                .println("The database of source " + source
                        + " is left alone. Remove what its connector made there, such as a slot that holds the log."));
        console.out()
                .printf(
                        "Nothing of Silt's is left in %s. The tables are in %s%n",
                        leftAlone.isEmpty() ? "the sources or in Kafka" : "Kafka or in any other source",
                        pipeline.storage());
        return Exit.DONE;
    }

    private void removeAll(Pipeline pipeline) throws InterruptedException {
        try (KafkaAccess kafka = new KafkaAccess(pipeline, console);
                KafkaCluster cluster = KafkaCluster.connect(kafka.open(), pipeline.kafka())) {
            // First, since Kafka refuses this while a replica lives.
            List<String> roles = Stream.of(Role.values())
                    .map(role -> role.groupOf(pipeline.kafka()))
                    .toList();
            for (String group : Routings.groupsAnd(roles, cluster)) {
                removeGroup(cluster, group);
            }
            for (Replication replication : pipeline.replications()) {
                DatabaseSource database = replication.database();
                if (database != null) {
                    try (CaptureControl control = new CaptureControl(database, cluster)) {
                        control.teardown().forEach(this::report);
                    }
                }
            }
            SinkStates.delete(cluster, pipeline).forEach(topic -> report("the topic " + topic));
            Routings.deleteTopics(cluster).forEach(topic -> report("the topic " + topic));
            removeGroup(cluster, pipeline.kafka().groupId());
        }
    }

    private void removeGroup(KafkaCluster cluster, String group) throws InterruptedException {
        if (ConsumerGroup.delete(cluster, group)) {
            report("the consumer group " + group);
        }
    }

    private void report(String removed) {
        console.out().println("Removed " + removed);
        console.out().flush();
    }
}
