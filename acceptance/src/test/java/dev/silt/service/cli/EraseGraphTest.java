package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What {@code erase} does to the tables around the one that it is given. */
class EraseGraphTest extends EraseWorkspace {
    private static final Pattern SUGGESTION = Pattern.compile("(?m)^ +silt erase \\S+ (\\S+)(?: --where \"(.*)\")?$");

    @Test
    void itsSuggestionsClearAWholeGraphBesideARun() throws IOException {
        definePeople("""
                users: {apply_changes: {$PEOPLE}}
                changes: {streaming: "SELECT email, city, _change_type AS kind FROM STREAM(CHANGES(users))"}
                towns: {materialized: "SELECT city, count(DISTINCT email) AS people FROM users GROUP BY city", incremental: require}
                """);
        arrive("zelda zeldaville 1", "ann Oslo 1", "bob Oslo 1");
        try (Invocation run = silt("run")) {
            awaitStatus("towns", "rows", 2);
            arrive("zelda Oslo 2");
            Invocation.eventually(
                    () -> assertThat(stored("towns", "city", "people")).containsExactly("Oslo 3"));
            awaitStatus("changes", "rows", 5);
            assertThat(String.join("\n", filesWith(SECRET))).contains("towns/_silt/helpers", "lake/changes");
            assertThat(silt("erase", "towns", "--where", "city = 'Oslo'")
                            .exits(2)
                            .err())
                    .contains("equals its query");

            String copies = erase("users", IS_ZELDA);
            Invocation.eventually(
                    () -> assertThat(stored("towns", "city", "people")).containsExactly("Oslo 2"));
            assertThat(eraseAsSuggested(copies)).containsExactly("changes", "towns");

            arrive("zelda zeldaburg 3", "cy Oslo 1");
            Invocation.eventually(
                    () -> assertThat(stored("towns", "city", "people")).containsExactly("Oslo 3"));
            Invocation.eventually(
                    () -> assertThat(stored("changes", "email")).containsExactly("ann@x.org", "bob@x.org", "cy@x.org"));
            run.stop().exits(0);
        }
        assertThat(filesWith(SECRET)).isEmpty();
        assertThat(rows("SELECT * FROM towns")).containsExactly("Oslo,3");
    }

    @Test
    void streamsThatAreBehindLoseOnlyTheErasedRows() throws IOException {
        definePeople("""
                bronze: {streaming: "SELECT email, city, ts, uuid() AS receipt FROM STREAM(people)", partition_by: city}
                silver: {streaming: "SELECT email, ts FROM STREAM(bronze)"}
                users: {apply_changes: {$PEOPLE}}
                changes: {streaming: "SELECT email, ts, _change_type AS kind FROM STREAM(CHANGES(users))"}
                names: {materialized: "SELECT email FROM users", incremental: require}
                """);
        arrive("ann Oslo 1", "zelda Oslo 1");
        update().exits(0);
        arrive("zelda zeldaville 2", "bob Oslo 1", "zelda Oslo 3", "ann Lima 2");
        update("--refresh", "bronze,users").exits(0);
        arrive("zelda - 4");
        update("--refresh", "bronze,users").exits(0);

        assertThat(erase("bronze", IS_ZELDA)).contains("1 key, with 4 rows", "these values of email");
        erase("users", IS_ZELDA);
        arrive("zelda Oslo 5", "cy Oslo 1");
        update().exits(0);
        assertThat(stored("silver", "email", "ts"))
                .containsExactly("ann@x.org 1", "ann@x.org 2", "bob@x.org 1", "cy@x.org 1", "zelda@x.org 1");
        assertThat(stored("changes", "email", "ts", "kind"))
                .containsExactly(
                        "ann@x.org 1 insert",
                        "ann@x.org 1 update_preimage",
                        "ann@x.org 2 update_postimage",
                        "bob@x.org 1 insert",
                        "cy@x.org 1 insert",
                        "zelda@x.org 1 insert");
        assertThat(stored("names", "email")).containsExactly("ann@x.org", "bob@x.org", "cy@x.org");

        List.of("silver", "changes", "names").forEach(table -> erase(table, IS_ZELDA));
        assertThat(filesWith(SECRET)).isEmpty();
        update("--full-refresh", "bronze").exits(0);
        assertThat(rows("SELECT count(*) FROM bronze JOIN silver USING (email, ts)"))
                .containsExactly("4");
        assertThat(filesWith(SECRET)).isEmpty();
    }

    @Test
    void namesHiddenTablesAndStateAndKeepsSparksRowsOut() throws IOException {
        definePeople("firsts: {streaming: SELECT DISTINCT email FROM STREAM(people)}");
        arrive("ann Oslo 1", "zelda Oslo 1");
        update().exits(0);

        String copies = erase("firsts", IS_ZELDA);
        assertThat(copies).contains("Spark's state of flow firsts", "--once --full-refresh firsts");
        update("--full-refresh", "firsts").exits(0);
        assertThat(stored("firsts", "email")).containsExactly("ann@x.org");

        assertThat(eraseAsSuggested(copies)).containsExactly("_hidden/firsts.firsts.people");
        arrive("bob Oslo 1", "ann Oslo 2");
        update().exits(0);
        assertThat(stored("firsts", "email")).containsExactly("ann@x.org", "bob@x.org");
        update("--full-refresh", "firsts").exits(0);
        assertThat(filesWith(SECRET)).isEmpty();
    }

    @Test
    void clearsTheSpoolOfABatchThatWasCutShort() throws IOException {
        String tables = """
                bronze: {streaming: "SELECT * FROM STREAM(people)"}
                users:
                  apply_changes: {from: bronze, keys: email, sequence_by: ts, max_batch_rows: 1}
                  expect: {known: {check: ts < %d, on_violation: fail}}
                """;
        definePeople(tables.formatted(100));
        arrive(
                "zelda Oslo 1",
                "ann Oslo 1",
                "bob Oslo 1",
                "cy Oslo 1",
                "dee Oslo 100",
                "zelda zeldaburg 2",
                "eve Oslo 1");
        update().exits(1);
        assertThat(String.join("\n", filesWith("zeldaburg"))).contains("/spool/");

        eraseAsSuggested(erase("users", IS_ZELDA));
        assertThat(filesWith(SECRET)).isEmpty();
        definePeople(tables.formatted(101));
        update().exits(0);
        assertThat(stored("users", "email"))
                .containsExactly("ann@x.org", "bob@x.org", "cy@x.org", "dee@x.org", "eve@x.org");
    }

    /** Returns the tables. */
    private List<String> eraseAsSuggested(String copies) {
        return SUGGESTION
                .matcher(copies)
                .results()
                .map(command -> {
                    String table = command.group(1);
                    (command.group(2) == null
                                    ? silt("erase", table)
                                    : silt("erase", table, "--where", command.group(2)))
                            .exits(0);
                    return table;
                })
                .toList();
    }
}
