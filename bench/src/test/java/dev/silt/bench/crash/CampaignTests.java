package dev.silt.bench.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.bench.database.DatabasePipeline;
import dev.silt.bench.workload.TableCheck;
import dev.silt.capture.PostgresServer;
import dev.silt.service.cli.Silt;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CampaignTests {
    private static final List<String> LAUNCHER = List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of(System.getProperty("silt.root"), "config/jvm.options"),
            "-Xmx768m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Silt.class.getName());

    @Test
    void killsAndADatabaseRestartUnderPgbenchLeaveAnExactReplica(@TempDir Path directory) throws Exception {
        var bank = new PostgresBank(new PostgresServer(), 1, directory.resolve("pgbench.log"));
        var pipeline = new DatabasePipeline(LAUNCHER, directory);

        Campaign.Outcome outcome = new Campaign(bank, pipeline, 1).run(Campaign.MIN_KILLS);

        assertThat(outcome.kills())
                .containsOnlyKeys(Campaign.Moment.SNAPSHOT, Campaign.Moment.COMMITTED_BULK, Campaign.Moment.RESTART);
        try (var tables = new TableCheck(directory)) {
            assertThat(new Audit(bank, pipeline, tables).problems(outcome)).isEmpty();
        }
    }
}
