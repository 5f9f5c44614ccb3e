package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.spec.PipelineLoader;
import dev.silt.spec.model.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The variables by which a container tells Silt its pipeline and its places. */
class HostEnvironmentTest {
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void define() throws IOException {
        file = Files.writeString(folder.resolve("pipeline.yaml"), """
                name: shop
                storage: lake
                state_dir: mine
                http: {host: 127.0.0.1, port: 1234}
                tables: {plain: {materialized: SELECT 1 AS one}}
                profiles:
                  prod: {state_dir: theirs, tables: {of_prod: {materialized: SELECT 1 AS one}}}
                  test: {tables: {of_test: {materialized: SELECT 1 AS one}}}
                """);
        environment.put("SILT_PIPELINE", file.toString());
    }

    @Test
    void commandsNeedNoFileName() {
        assertThat(silt("status", "--format", "json").exits(0).out()).contains("\"plain\"");
        assertThat(silt("resume", "plian").exits(2).err()).contains("Did you mean 'plain'?");
    }

    @Test
    void aNamedFileWins() {
        assertThat(silt("status", "other.yaml").exits(2).err()).contains("other.yaml does not exist");
    }

    @Test
    void whatIsStillMissingIsNamed() {
        assertThat(silt("resume").exits(2).err()).contains("Missing required parameter: 'TABLE'");
        assertThat(silt("init").exits(2).err()).contains("Missing required parameter: 'DIR'");
        environment.clear();
        assertThat(silt("status").exits(2).err()).contains("Missing required parameter: 'SPEC'");
    }

    @Test
    void theProfileHasADefault() {
        environment.put("SILT_PROFILE", "prod");
        assertThat(silt("status").exits(0).out()).contains("of_prod");
        assertThat(silt("status", "--profile", "test").exits(0).out())
                .contains("of_test")
                .doesNotContain("of_prod");
    }

    @Test
    void theHostsPlacesWinOverFileAndProfile() {
        environment.putAll(Map.of("SILT_STATE_DIR", "/cache/state", "SILT_HTTP_HOST", "0.0.0.0", "SILT_HTTP_PORT", ""));
        Pipeline pipeline = PipelineLoader.load(file, "prod", environment);
        assertThat(pipeline.stateDir()).hasToString("/cache/state");
        assertThat(pipeline.http().host()).isEqualTo("0.0.0.0");
        assertThat(pipeline.http().port()).isEqualTo(1234);

        environment.put("SILT_HTTP_PORT", "tcp://10.0.0.1:80");
        assertThat(silt("validate").exits(2).err()).contains("http.port", "SILT_HTTP_PORT");
    }

    private Invocation silt(String... arguments) {
        return new Invocation(environment, Clock.systemUTC(), arguments);
    }
}
