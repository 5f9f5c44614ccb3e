package dev.silt.bench.crash.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.bench.TestLauncher;
import dev.silt.bench.crash.Campaign;
import dev.silt.bench.feed.FeedBroker;
import dev.silt.bench.workload.TableCheck;
import dev.silt.ingest.broker.EmbeddedBroker;
import dev.silt.table.SharedSpark;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShopCampaignTests {
    @Test
    void killsInAPipelineOfManyHopsRepeatAndLoseNothing(@TempDir Path directory) throws Exception {
        try (var broker = EmbeddedBroker.start(directory.resolve("kafka"), FeedBroker.OVERRIDES)) {
            var shop = new Shop(TestLauncher.WORDS, broker.bootstrapServers(), directory.resolve("shop"));

            ShopCampaign.Outcome outcome = new ShopCampaign(shop, 1).run(Campaign.MIN_KILLS);

            assertThat(outcome.kills()).containsOnlyKeys(ShopCampaign.Moment.values());
            try (var tables = new TableCheck(directory, SharedSpark.FOR_FEW_ROWS)) {
                assertThat(new ShopAudit(shop, new ShopModel(outcome.input()), tables).problems())
                        .isEmpty();
            }
        }
    }

    @Test
    void theAuditNamesRepeatedAndLostRows() {
        assertThat(ShopAudit.difference("t", Stream.of("b", "a"), Stream.of("a", "b")))
                .isEmpty();
        assertThat(ShopAudit.difference("t", Stream.of("a", "a"), Stream.of("a", "b")))
                .contains("t: 1 [a] too many, 1 [b] missing");
    }
}
