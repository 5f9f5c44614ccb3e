package dev.silt.ingest.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.error.UserError;
import dev.silt.table.TestJvm;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
    @TempDir
    Path folder;

    @Test
    void keepsItsIdentityAndTopicsAcrossARestart() throws Exception {
        assertThat(EmbeddedBroker.runningAt(folder)).isEmpty();
        String address;
        String clusterId;
        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                Admin admin = adminOf(broker)) {
            address = broker.bootstrapServers();
            clusterId = admin.describeCluster().clusterId().get();
            admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1)))
                    .all()
                    .get();
            assertThat(EmbeddedBroker.runningAt(folder)).contains(address);
            assertThatThrownBy(() -> EmbeddedBroker.start(folder))
                    .isInstanceOf(UserError.class)
                    .hasMessageContaining("Another embedded broker is using");
        }
        assertThat(EmbeddedBroker.runningAt(folder)).isEmpty();

        try (EmbeddedBroker broker = EmbeddedBroker.start(folder);
                Admin admin = adminOf(broker)) {
            assertThat(broker.bootstrapServers()).isEqualTo(address).startsWith("127.0.0.1:");
            assertThat(admin.describeCluster().clusterId().get()).isEqualTo(clusterId);
            ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, "kept");
            var config = admin.describeConfigs(List.of(topic)).all().get().get(topic);
            assertThat(config.get("flush.messages").value()).isEqualTo("1");
            assertThat(config.get("retention.ms").value()).isEqualTo("-1");
        }
    }

    @Test
    void seesAndRespectsTheBrokerOfAnotherProcess() throws Exception {
        Process other = new ProcessBuilder(TestJvm.command(List.of(), OtherProcess.class, folder.toString()))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            String address = other.inputReader()
                    .lines()
                    .filter(line -> line.startsWith("127."))
                    .findFirst()
                    .orElseThrow();
            assertThat(EmbeddedBroker.runningAt(folder)).contains(address);
            assertThatThrownBy(() -> EmbeddedBroker.start(folder)).hasMessageContaining("Another embedded broker");
        } finally {
            other.destroyForcibly().waitFor();
        }
        assertThat(EmbeddedBroker.runningAt(folder)).isEmpty();
    }

    static final class OtherProcess {
        public static void main(String[] arguments) throws Exception {
            try (EmbeddedBroker broker = EmbeddedBroker.start(Path.of(arguments[0]))) {
                System.out.println(broker.bootstrapServers());
                System.in.read();
            }
        }
    }

    private static Admin adminOf(EmbeddedBroker broker) {
        return Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()));
    }
}
