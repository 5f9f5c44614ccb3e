package dev.silt.bench.crash;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.bench.TestLauncher;
import dev.silt.bench.database.DatabasePipeline;
import dev.silt.bench.workload.TableCheck;
import dev.silt.capture.PostgresServer;
import dev.silt.table.SharedSpark;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CampaignTests {
    @Test
    void killsAndADatabaseRestartUnderPgbenchLeaveAnExactReplica(@TempDir Path directory) throws Exception {
        var bank = new PostgresBank(new PostgresServer(), 1, directory.resolve("pgbench.log"));
        var pipeline = new DatabasePipeline(TestLauncher.WORDS, directory);

        Campaign.Outcome outcome = new Campaign(bank, pipeline, 1).run(Campaign.MIN_KILLS);

        assertThat(outcome.kills())
                .containsOnlyKeys(Campaign.Moment.SNAPSHOT, Campaign.Moment.COMMITTED_BULK, Campaign.Moment.RESTART);
        try (var tables = new TableCheck(directory, SharedSpark.FOR_FEW_ROWS)) {
            assertThat(new Audit(bank, pipeline, tables).problems(outcome)).isEmpty();
        }
    }
}
