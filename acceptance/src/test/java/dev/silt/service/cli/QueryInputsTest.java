package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Runs the inputs that only a query can name, in both lanes. */
class QueryInputsTest extends Workspace {
    @Test
    void readsCallsAndHiddenColumns() throws IOException {
        Path landing = Files.createDirectories(folder.resolve("in/us"));
        Files.writeString(landing.resolve("a.json"), "{\"id\": 1}\n{\"id\": 2}\n");
        Files.writeString(landing.resolve("b.txt"), "not JSON\n");
        send(city(1, "Oslo", 1), city(2, "Rome", 1));
        define("""
                tables:
                  raw:
                    streaming: SELECT CAST(value AS STRING) v, offset FROM STREAM read_kafka(subscribe => '%s')
                  direct:
                    streaming: SELECT *, input_file_name() AS path FROM cloud_files('in/*/*.json', 'json')
                  joined:
                    streaming: |
                      SELECT f.*, f._metadata.file_name, LIVE.named.city, named.topic
                      FROM STREAM read_files('in/*/*.json') f JOIN LIVE.named ON f.id = named.id
                views:
                  named: SELECT *, _metadata.topic FROM cities
                """.formatted(topic));
        assertThat(silt("validate", "--connect").exits(0).err()).isEmpty();
        silt("run", "--once").exits(0);
        assertThat(rows("""
                SELECT concat('raw ', get_json_object(v, '$.city')) FROM raw
                UNION ALL SELECT concat_ws(' ', 'direct', typeof(id), *) FROM direct
                UNION ALL SELECT concat_ws(' ', 'joined', *) FROM joined"""))
                .containsExactlyInAnyOrder(
                        "raw Oslo",
                        "raw Rome",
                        "direct string 1 " + landing.resolve("a.json"),
                        "direct string 2 " + landing.resolve("a.json"),
                        "joined 1 a.json Oslo " + topic,
                        "joined 2 a.json Rome " + topic);
    }
}
