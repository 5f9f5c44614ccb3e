package dev.silt.ingest.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonObjectTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> TEXTS = List.of("", "a,", "\"}", "é\\", " \n", "😀", "]");

    @Test
    void anyChoiceOfFieldsComposesToThoseFieldsHoweverTheyWereSpaced() throws IOException {
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            ObjectNode object = objectOf(random, 2);
            String text =
                    round % 2 == 0 ? object.toString() : object.toPrettyString().replace(",\n", " \t,\r\n");
            byte[] bytes = ("xx" + text + " y").getBytes(StandardCharsets.UTF_8);
            JsonObject parsed = new JsonObject(new Document(bytes, 2, bytes.length - 1, null));

            for (Member member : parsed.members()) {
                JsonNode value = object.get(member.name());
                assertThat(treeOf(member.value())).isEqualTo(value);
                if (value.isValueNode()) {
                    assertThat(member.text()).isEqualTo(value.asText());
                }
            }
            String dropped = Integer.toString(random.nextInt(3));
            object.properties().removeIf(field -> field.getKey().startsWith(dropped));
            assertThat(treeOf(parsed.without(name -> name.startsWith(dropped)))).isEqualTo(object);
        }
    }

    private static JsonNode treeOf(Document document) throws IOException {
        return JSON.readTree(document.bytes(), document.from(), document.to() - document.from());
    }

    private static ObjectNode objectOf(Random random, int depth) {
        ObjectNode object = JSON.createObjectNode();
        for (int count = random.nextInt(5); count > 0; count--) {
            String name = count + TEXTS.get(random.nextInt(TEXTS.size()));
            switch (random.nextInt(depth == 0 ? 4 : 6)) {
                case 0 -> object.putNull(name);
                case 1 -> object.put(name, random.nextInt());
                case 2 -> object.put(name, random.nextBoolean());
                case 3 -> object.put(name, TEXTS.get(random.nextInt(TEXTS.size())));
                case 4 -> object.set(name, objectOf(random, depth - 1));
                default -> object.putArray(name).add(1).add(objectOf(random, depth - 1));
            }
        }
        return object;
    }
}
