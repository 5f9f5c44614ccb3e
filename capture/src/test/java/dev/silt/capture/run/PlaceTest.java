package dev.silt.capture.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.CaptureRig;
import dev.silt.capture.SharedKafka;
import dev.silt.capture.database.Bookmark;
import dev.silt.capture.store.CaptureTopics;
import dev.silt.capture.store.Checkpoint;
import dev.silt.capture.store.Outbox;
import dev.silt.capture.store.StateTopic;
import dev.silt.ingest.kafka.KafkaCluster;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlaceTest {
    @Test
    void aConnectorSeesOnlyTheOffsetThatKafkaHas() throws InterruptedException {
        DatabaseSource source = CaptureRig.source(new Connector.ByClass("", List.of()));
        try (KafkaCluster cluster = SharedKafka.connect();
                CaptureTopics topics = new CaptureTopics(source, cluster)) {
            topics.createOwn();
            try (StateTopic state = new StateTopic(cluster, topics.names());
                    Outbox outbox = new Outbox(cluster, topics.names())) {
                Place place = new Place(state.readToEnd(), outbox, "owner");
                place.beginEpoch(new Bookmark("server", Map.of("lsn", 1L)));
                place.commit(Checkpoint.Phase.STREAMING);
                place.moveTo(Place.ONLY_PARTITION, Map.of("lsn", 2L));
                assertThat(place.offset(Map.of())).containsEntry("lsn", 1L);
                place.commit(Checkpoint.Phase.STREAMING);
                assertThat(place.offset(Map.of())).containsEntry("lsn", 2L);
            }
        }
    }
}
