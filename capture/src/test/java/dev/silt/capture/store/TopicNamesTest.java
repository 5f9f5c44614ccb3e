package dev.silt.capture.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class TopicNamesTest {
    private final TopicNames names = new TopicNames("shop.db");

    @Test
    void namesAPlainTableAsDebeziumDoes() {
        assertThat(names.of(new TableName("public", "order_lines"), List.of())).isEqualTo("shop.db.public.order_lines");
    }

    @Test
    void givesEveryTableALegalTopicThatKafkaTellsFromTheOthers() {
        List<String> topics = new ArrayList<>();
        for (TableName table : List.of(
                new TableName("a", "b_c"),
                new TableName("a_b", "c"),
                new TableName("a", "B_c"),
                new TableName("a", "b c"),
                new TableName("a", "b/c"),
                new TableName("", "silt-state"),
                new TableName("a", "x".repeat(300)),
                new TableName("a", "x".repeat(301)))) {
            topics.add(names.of(table, topics));
        }
        topics.add(names.state());
        assertThat(topics).allMatch(topic -> topic.matches("[\\w.-]{1,249}"));
        assertThat(topics.stream().map(topic -> topic.replace('.', '_').toLowerCase(Locale.ROOT)))
                .doesNotHaveDuplicates();
    }
}
