package dev.silt.ingest.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.avro.AvroWriter;
import dev.silt.ingest.framing.RegistryTopic;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.SchemaStore;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryTest {
    private static final String ROW = AvroWriter.record("Row", "id 'int'");
    private static final String PASSWORD = "pä:ss word";

    @AutoClose
    private final MockRegistry registry = new MockRegistry();

    @AutoClose
    private final MockRegistry other = new MockRegistry();

    private final byte[] message = AvroWriter.of(registry, ROW).message("{'id':1}");

    @ParameterizedTest
    @CsvSource({
        "401, user and password",
        "403, to read the topics' subjects",
        "404, not as a Confluent-compatible registry",
        "200, not as a Confluent-compatible registry",
        "429, HTTP 429",
        "503, HTTP 503"
    })
    void aRefusalMakesTheMessageWaitUntilTheRegistryRecovers(int status, String remedy) {
        registry.failWith(status);
        RegistryTopic topic = topic(registry.settings());

        assertThat(topic.reasonToWait()).contains("offset 0 waits for schema 1", registry.url(), remedy);
        assertThat(RegistryCheck.problems(registry.settings()))
                .singleElement()
                .asString()
                .contains(remedy);

        registry.recover();
        assertThat(topic.deliver().rows()).containsExactly("{id=1}");
        assertThat(RegistryCheck.problems(registry.settings())).isEmpty();
    }

    @Test
    void anUnknownIdOrReferenceWaitsUntilItIsRegistered() {
        RegistryTopic topic = topic(other.settings());
        assertThat(topic.reasonToWait()).contains("does not have /schemas/ids/1", "registry that the producer uses");

        other.register("row", "AVRO", "\"Row\"", "Row");
        while (!topic.reasonToWait().contains("references of schema 1")) {
            assertThat(other.requests()).hasSizeLessThan(10);
        }

        other.register("Row", "AVRO", ROW.replace('\'', '"'));
        assertThat(topic.deliver().rows()).containsExactly("{id=1}");
    }

    @Test
    void aSilentRegistryDoesNotHoldTheReaderAndIsAskedOnce() {
        Semaphore asked = new Semaphore(0);
        Semaphore answer = new Semaphore(0);
        registry.failWith(exchange -> {
            asked.release();
            answer.acquireUninterruptibly();
            exchange.close();
        });
        RegistryTopic topic = topic(registry.settings());

        for (int attempt = 0; attempt < 3; attempt++) {
            assertThat(topic.attempt(new RecordingSink())).contains("has not answered yet");
        }
        asked.acquireUninterruptibly();
        assertThat(registry.requests()).hasSize(1);

        registry.recover();
        answer.release();
        assertThat(topic.deliver().rows()).containsExactly("{id=1}");
    }

    @Test
    void credentialsAreSentAndNeverShown() {
        registry.requireCredentials("silt", PASSWORD);
        assertThat(topic(new SchemaStore.Registry(registry.url(), "silt", PASSWORD))
                        .deliver()
                        .rows())
                .containsExactly("{id=1}");
        assertThat(topic(registry.settings()).reasonToWait()).contains("HTTP 401");

        registry.failWith(exchange -> MockRegistry.answer(exchange, 401, "{\"message\":\"wrong is wrong\"}"));
        assertThat(topic(new SchemaStore.Registry(registry.url(), "silt", "wrong"))
                        .reasonToWait())
                .doesNotContain("wrong");
        assertThat(RegistryCheck.problems(
                        new SchemaStore.Registry(registry.url().replace("//", "//silt:wrong@"), null, null)))
                .singleElement()
                .asString()
                .contains("as user and password")
                .doesNotContain("wrong");
    }

    @Test
    void aRedirectIsNotFollowed() {
        registry.failWith(exchange -> {
            exchange.getResponseHeaders().add("Location", other.url() + "/schemas/ids/1");
            MockRegistry.answer(exchange, 307, "{}");
        });

        assertThat(topic(new SchemaStore.Registry(registry.url(), "silt", PASSWORD))
                        .reasonToWait())
                .contains("Redirects are not followed");
        assertThat(other.requests()).isEmpty();
    }

    @Test
    void theNextUrlIsTriedAndTheCheckNamesTheOneThatFails() {
        other.failWith(exchange -> exchange.close());
        SchemaStore.Registry both = new SchemaStore.Registry(other.url() + ", " + registry.url() + "/", null, null);

        assertThat(topic(both).deliver().rows()).containsExactly("{id=1}");
        assertThat(RegistryCheck.problems(both)).singleElement().asString().contains(other.url(), "cannot be reached");
    }

    @Test
    void anEndlessAnswerIsCutOff() {
        registry.failWith(exchange -> {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().write(new byte[1 << 16]);
            }
        });

        assertThat(topic(registry.settings()).reasonToWait()).contains("more than 4194304 bytes");
    }

    private RegistryTopic topic(SchemaStore.Registry settings) {
        return new RegistryTopic(Format.AVRO, settings, null).add(message);
    }
}
