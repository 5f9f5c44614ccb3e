package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code erase} leaves of a key in the table that it is given. */
class EraseTest extends EraseWorkspace {
    @Test
    void leavesNoTraceOfAHistory() throws IOException {
        definePeople("""
                users:
                  apply_changes: {$PEOPLE, scd_type: 2, on_bad_record: quarantine}
                  partition_by: city
                  properties: {delta.enableChangeDataFeed: true, delta.checkpointInterval: 2}
                  expect: {known: {check: ts < 100, on_violation: quarantine}}
                """);
        arrive("zelda zeldaville 1", "ann Oslo 1", "bob Oslo 1");
        update().exits(0);
        arrive("zelda Oslo 2", "zelda Oslo 3", "ann Lima 2", "zelda zeldaburg 100", "bob Rome 100");
        update().exits(0);
        arrive("zelda - 4", "zelda Lima 5", "{\"email\": \"zelda@x.org\", broken", "{\"email\": \"ann@x.org\", broken");
        update().exits(0);
        Path users = folder.resolve("lake/users");
        Files.writeString(users.resolve("city=Oslo/part-torn.parquet"), "PAR1 zelda@x.org");
        assertThat(String.join("\n", filesWith(SECRET)))
                .contains(
                        "city=zeldaville",
                        "_change_data",
                        "ledger",
                        "checkpoint.parquet",
                        "0.json",
                        "users_quarantine",
                        ".silt/index");

        assertThat(silt("erase", "users", "--where", "city = 'zeldaville'", "--dry-run")
                        .exits(0)
                        .out())
                .contains(
                        "would erase 1 key, with 4 rows in the table and 2 quarantined records",
                        "[email] = [zelda@x.org]");
        assertThat(stored("users", "email")).contains("zelda@x.org");
        assertThat(erase("users", "city = 'zeldaville'"))
                .contains(
                        "erased 1 key",
                        "--lift 1",
                        "Go by key where you can:%n  [email] = [zelda@x.org]".formatted(),
                        "grep -rlF",
                        "users_quarantine, in 1 record that cannot be decoded");

        List<String> others = List.of("ann@x.org,Oslo,1,2", "ann@x.org,Lima,2,", "bob@x.org,Oslo,1,");
        String history = "SELECT email, city, __START_AT, __END_AT FROM users ORDER BY email, __START_AT";
        assertThat(filesWith(SECRET)).isEmpty();
        assertThat(rows(history)).isEqualTo(others);
        assertThat(rows("SELECT offset FROM users_quarantine ORDER BY 1")).containsExactly("4", "5");
        long erasedAt = versionOf("users");
        assertThat(rows("SELECT count(*) FROM table_changes('users', %d)".formatted(erasedAt)))
                .containsExactly("0");
        silt("sql", "SELECT * FROM users VERSION AS OF " + (erasedAt - 1)).exits(2);

        arrive("zelda zeldatown 6", "zelda zeldatown 200", "bob Oslo 0");
        update().exits(0);
        assertThat(stored("users", "email", "__START_AT"))
                .containsExactly("ann@x.org 1", "ann@x.org 2", "bob@x.org 0", "bob@x.org 1");
        PathUtils.deleteDirectory(folder.resolve(".silt"));
        update("--full-refresh", "users").exits(0);
        assertThat(stored("users", "email")).hasSize(4);
        assertThat(stored("users_quarantine", "offset")).containsExactly("4", "5");
        assertThat(filesWith(SECRET)).isEmpty();

        assertThat(erase("users_quarantine", "offset = 4")).contains("erased 1 quarantined record");
        assertThat(filesWith("broken")).isEmpty();

        silt("erase", "users", "--lift", "1").exits(0);
        arrive("zelda Oslo 7");
        update().exits(0);
        assertThat(stored("users", "email", "ts")).contains("zelda@x.org 7");
    }

    @Test
    void withholdsErrorsAndGetsAFailedTableGoing() throws IOException {
        definePeople("""
                users: {apply_changes: {$PEOPLE}, expect: {known: {check: ts < 100, on_violation: fail}}}
                clock: {streaming: SELECT ts FROM STREAM(people)}
                """);
        arrive("zelda Oslo 1", "ann Oslo 1");
        try (Invocation run = silt("run")) {
            awaitStatus("users", "rows", 2);
            arrive("zelda zeldaburg 100", "bob Oslo 1");
            awaitStatus("users", "state", "failed");
            assertThat(status("users").get("last_error").asText()).contains("zeldaburg");

            erase("users", IS_ZELDA);
            assertThat(filesWith(SECRET)).isEmpty();
            Invocation.eventually(() -> assertThat(stored("users", "email")).containsExactly("ann@x.org", "bob@x.org"));
            run.stop().exits(0);
        }
        assertThat(filesWith(SECRET)).isEmpty();
        assertThat(rows("SELECT error FROM event_log WHERE error IS NOT NULL"))
                .singleElement()
                .asString()
                .contains("Withheld");
        assertThat(rows("SELECT count(*) FROM event_log WHERE message = 'Update stopped'"))
                .containsExactly("1");
    }

    @Test
    void followsAnotherEnginesDeleteAndKeepsItsTombstones() throws IOException {
        definePeople("users: {apply_changes: {$PEOPLE}}");
        arrive("zelda zeldaville 1", "ann Oslo 1", "bob Oslo 1");
        update().exits(0);
        silt("sql", "DELETE FROM users WHERE email IN ('zelda@x.org', 'bob@x.org')", "--write")
                .exits(0);

        assertThat(erase("users", "city = 'zeldaville'")).contains("1 key, with 0 rows");
        assertThat(filesWith(SECRET)).isEmpty();
        arrive("bob Oslo 1", "zelda Oslo 1");
        update().exits(0);
        assertThat(rows("SELECT email FROM users")).containsExactly("ann@x.org");
    }

    @Test
    void recognisesAKeyThatHasWidenedOrBeenRenamed() throws IOException {
        String pipeline = """
                sources: {rows: {files: {path: rows, format: json}, schema: "id %s, other INT, ts INT"}}
                tables: {t: {apply_changes: {from: rows, sequence_by: ts, %s}}}
                """;
        defineOffline(pipeline.formatted("INT", "keys: id"));
        land("rows/1.json", "{\"id\": 7, \"other\": 1, \"ts\": 1}", "{\"id\": 8, \"other\": 2, \"ts\": 1}");
        update().exits(0);
        erase("t", "id = 7");

        defineOffline(pipeline.formatted("DECIMAL(20,2)", "keys: code, renamed_columns: {id: code}"));
        update("--full-refresh", "t").exits(0);
        assertThat(stored("t", "code")).containsExactly("8.00");
        defineOffline(pipeline.formatted("INT", "keys: other"));
        update("--full-refresh", "t").exits(0);
        assertThat(stored("t", "other")).containsExactly("2");
        defineOffline(pipeline.formatted("INT", "keys: other")
                .replace("id INT, ", "")
                .replace("json}", "json, schema_evolution: rescue}"));
        assertThat(update("--full-refresh", "t").exits(1).err())
                .contains("erased from table t by the column id", "--lift");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "t: {streaming: 'SELECT %s, city FROM STREAM(people)'}",
                "t: {streaming: 'SELECT DISTINCT %s, city FROM STREAM(people)'}"
            })
    void aStreamStopsRatherThanLoseTheColumnThatTellsItsErasedRows(String table) throws IOException {
        definePeople(table.formatted("email"));
        arrive("zelda zeldaville 1", "ann Oslo 1");
        update().exits(0);
        erase("t", IS_ZELDA);

        for (String instead : List.of("email AS mail", "ts")) {
            definePeople(table.formatted(instead));
            assertThat(update("--full-refresh", "t").exits(1).err()).contains("by the column email", "--lift");
            assertThat(FileSearch.find(SECRET, folder.resolve("lake/t"))).isEmpty();
        }
        definePeople(table.formatted("email AS mail, email"));
        update().exits(0);
        assertThat(stored("t", "mail")).containsExactly("ann@x.org");
    }

    @Test
    void aFlowThatNeverHadTheColumnGoesOn() throws IOException {
        String table = """
                t:
                  flows:
                    named: {append: "SELECT %s, ts FROM STREAM(people)"}
                    times: {append: "SELECT ts FROM STREAM(people)"}
                """;
        definePeople(table.formatted("email"));
        arrive("zelda Oslo 1");
        update().exits(0);
        erase("t", IS_ZELDA);
        arrive("zelda Oslo 2");
        update().exits(0);
        assertThat(stored("t", "email", "ts")).containsExactly("null 1", "null 2");

        definePeople(table.formatted("email AS mail"));
        arrive("zelda Oslo 3");
        assertThat(update().exits(1).err()).contains("which flow named does not have");
        assertThat(filesWith(SECRET)).isEmpty();
    }

    @Test
    void thePageFollowsAnErasureAndAPauseBetweenUpdates() throws IOException {
        definePeople("users: {apply_changes: {$PEOPLE}, expect: {known: {check: ts < 100, on_violation: fail}}}");
        arrive("zelda Oslo 1");
        update().exits(0);
        Files.writeString(file, Files.readString(file) + "trigger: 1h\n");
        arrive("zelda zeldaburg 100");
        try (Invocation run = silt("run")) {
            URI page = URI.create(run.wordAfter("The web page is at"));
            Supplier<String> overview = () -> get(page.resolve("api/overview")).body();
            Supplier<String> events = () -> get(page.resolve("api/events")).body();
            ClockedWorkspace.awaitUpdates(run, 1);
            assertThat(List.of(overview.get(), events.get())).allMatch(text -> text.contains("zeldaburg"));

            erase("users", IS_ZELDA);
            assertThat(events.get()).contains("Withheld").doesNotContain(SECRET);
            Invocation.eventually(
                    () -> assertThat(overview.get()).contains("failed").doesNotContain(SECRET));

            silt("pause", "users").exits(0);
            Invocation.eventually(() -> assertThat(overview.get()).contains("paused"));
            silt("resume", "users").exits(0);
            Invocation.eventually(() -> assertThat(overview.get()).doesNotContain("paused"));
        }
    }

    @Test
    void erasesFromAReplicaAndFromALogOfChanges() throws IOException {
        define("""
                  shop: {kafka: {topic: %s, format: debezium-json}}
                replicate: {shop: {}}
                """.formatted(topic));
        String change = """
                {"op": "%s", "before": %s, "after": {"name": "%s"}, "source": {"connector": "mysql", "db": "a", \
                "table": "%s", "file": "log.1", "pos": %d, "ts_ms": 1000}}""";
        String key = "{\"name\": \"%s\"}";
        List<String> messages = new ArrayList<>();
        for (String name : List.of("zelda", "ann")) {
            messages.add(key.formatted(name) + "^" + change.formatted("c", null, name, "users", messages.size() + 1));
            messages.add(change.formatted("c", null, name, "log", messages.size() + 1));
        }
        send(messages.toArray(String[]::new));
        update().exits(0);

        assertThat(erase("a.users", "name = 'zelda'"))
                .contains("Topic " + topic, "kafka-delete-records.sh", "\"offset\":4");
        erase("log", "name = 'zelda'");
        assertThat(filesWith(SECRET)).isEmpty();
        send(key.formatted("zoe") + "^" + change.formatted("u", key.formatted("zelda"), "zoe", "users", 5));
        update("--full-refresh", "users,log").exits(0);
        assertThat(stored("users", "name")).containsExactly("ann", "zoe");
        assertThat(stored("log", "name")).containsExactly("ann");
        assertThat(filesWith(SECRET)).isEmpty();
    }

    @Test
    void refusesWhatItCannotDo() throws IOException {
        definePeople("users: {apply_changes: {$PEOPLE}}");
        assertThat(silt("erase", "users", "--where", IS_ZELDA).exits(2).err()).contains("not been written");
        arrive("ann Oslo 1", "bob - 1");
        update().exits(0);
        long version = versionOf("users");

        assertThat(silt("erase", "user", "--where", IS_ZELDA).exits(2).err()).contains("no table 'user'");
        assertThat(silt("erase", "users").exits(2).err()).contains("Add --where");
        assertThat(silt("erase", "users", "--where", "mail = 'a'").exits(2).err())
                .contains("mail");
        assertThat(silt("erase", "users", "--where", "true").exits(2).err()).contains("must name a column");
        assertThat(silt("erase", "users", "--where", "ts > rand()").exits(2).err())
                .contains("chance");
        assertThat(silt("erase", "users", "--where", "int(city) = 1").exits(2).err())
                .contains("Nothing was erased");
        assertThat(silt("erase", "users", "--lift", "1").exits(2).err()).contains("has no erasure 1");
        assertThat(erase("users", "city IS NULL")).contains("no row matches");
        assertThat(versionOf("users")).isEqualTo(version);
    }
}
