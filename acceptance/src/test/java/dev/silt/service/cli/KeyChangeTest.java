package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class KeyChangeTest extends Workspace {

    @Test
    void updateOfAKeyThatIsNotTheMessageKeyMovesTheRow() throws IOException {
        define("""
                  users: {kafka: {topic: %s, format: debezium-json}}
                tables:
                  by_email: {apply_changes: {from: users, keys: email}}
                """.formatted(topic));
        send(
                change(1, "c", null, "a@x"),
                change(2, "u", "a@x", "b@x"),
                change(3, "u", null, "b@x"),
                change(1, "c", null, "a@x"));
        silt("run", "--once").exits(0);
        assertThat(rows("SELECT id, email FROM by_email")).containsExactly("1,b@x");
    }

    private static String change(int position, String op, String before, String after) {
        return """
                {"id": 1}^{"before": %s, "after": %s, "op": "%s", "source": {"connector": "mysql", "file": "bin.1", "pos": %d}}""".formatted(row(before), row(after), op, position);
    }

    private static String row(String email) {
        return email == null ? null : "{\"id\": 1, \"email\": \"" + email + "\"}";
    }
}
