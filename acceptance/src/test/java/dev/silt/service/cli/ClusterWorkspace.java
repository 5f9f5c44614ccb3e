package dev.silt.service.cli;

import java.io.IOException;
import java.nio.file.Files;

/** A pipeline that several replicas run, each with its own state folder. */
abstract class ClusterWorkspace extends GraphWorkspace {
    void defineCluster(String rest) throws IOException {
        define(rest + "\nstate_dir: state/${REPLICA}\n");
        Files.writeString(
                file,
                Files.readString(file)
                        .replace("kafka: {boot", "kafka: {group_id: %1$s, topic_prefix: %1$s, boot".formatted(topic)));
    }

    Invocation replica(String name, String roles) {
        environment.put("REPLICA", name);
        return silt("run", "--role", roles);
    }
}
