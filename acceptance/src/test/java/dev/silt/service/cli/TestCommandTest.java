package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.io.IOException;
import org.junit.jupiter.api.Test;

/** {@code silt test}. Tests of the docs and the examples run it too. */
class TestCommandTest extends GraphWorkspace {
    private static final String LANDING = """
            sources:
              landing:
                files: {path: landing, format: csv, glob: "*.dat", options: {delimiter: ";", header: false, encoding: windows-1252}}
                schema: id INT, name STRING, price DECIMAL(10,2), day DATE
            tables:
              bronze: {streaming: SELECT * FROM STREAM(landing), expect: {known: {check: id < 100, on_violation: fail}}}
            tests:
            """;

    @Test
    void showsWhatDiffersAndTouchesNothingReal() throws IOException {
        land("landing/real.dat", "9;real;1;2026-01-01");
        land("rows/own.dat", "1;Tea;1.5;2026-03-01");
        land("rows/expected.json", "[{\"id\": 1, \"price\": 1.500}]");
        land("more.yaml", "tests: {nothing given: {expected: {bronze: []}}}");
        defineOffline(LANDING + """
                  own format:
                    given: {landing: rows/own.dat}
                    expected: {bronze: rows/expected.json}
                    steps:
                      - given: {landing: "2;Café;2;2026-03-02\\n"}
                        expected: {BRONZE: [{name: Café, day: 2026-03-02}, {name: Tea, day: "2026-03-01"}]}
                  listed:
                    given: {landing: [{id: 1, name: 007}, {id: 2, name: 'a, "b"'}, {id: 3, name: "NULL"}, {id: 4}]}
                    expected: {bronze: [{name: "007", _rescued_data: null}, {name: 'a, "b"'}, {name: "NULL"}, {}]}
                  differs:
                    given: {landing: [{id: 1, price: 1.5}, {id: 2, price: 3}, {id: 3, price: 3}]}
                    expected: {bronze: [{price: 1.50}, {price: 1.5}, {price: 3}]}
                  not empty: {given: {landing: [{id: 1}]}, expected: {bronze: []}}
                  fails: {given: {landing: [{id: 777}]}, expected: {bronze: []}}
                  must fail: {given: {landing: [{id: 777}]}, expected_error: known}
                  fails not: {given: {landing: [{id: 7}]}, expected_error: known}
                include: more.yaml
                """);

        assertLinesMatch(
                """
                pass  own format
                pass  listed
                FAIL  differs
                22: bronze: 1 missing, 1 extra
                missing {"price":1.50}
                extra   {"price":3.00}
                FAIL  not empty
                23: bronze: 0 missing, 1 extra
                extra   {"id":1,"name":null,"price":null,"day":null,"_rescued_data":null}
                FAIL  fails
                bronze failed: .*known.*777.*
                pass  must fail
                FAIL  fails not
                No table failed with 'known'.
                pass  nothing given
                4 of 8 passed.""".lines(),
                silt("test").exits(1).out().replace(file + ":", "").lines().map(String::strip));
        assertThat(silt("test", "--only", "listed").exits(0).out()).isEqualTo("pass  listed\n1 of 1 passed.\n");
        assertThat(silt("test", "--only", "lsted").exits(2).err()).contains("Did you mean 'listed'?");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("pipeline.yaml", "more.yaml", "landing", "rows");
    }

    @Test
    void aBadTestIsRefusedWithItsLine() throws IOException {
        defineOffline(LANDING + """
                  names:
                    given: {landng: [], bronze: absent.csv}
                    expected: {bronce: [], bronze: []}
                """);
        assertThat(silt("test").exits(2).err())
                .contains(
                        file + ":12: 'landng' cannot be given",
                        "Did you mean 'landing'?",
                        file + ":12: There is no file")
                .contains(file + ":13: 'bronce' is no table", file + ":13: 'bronze' is given")
                .isEqualTo(silt("validate").exits(2).err());

        defineOffline(LANDING + """
                  column: {expected: {bronze: [{prise: 1}]}}
                  value: {expected: {bronze: [{day: soon}]}}
                  good: {expected: {bronze: []}}
                """);
        Invocation run = silt("test").exits(2);
        assertThat(run.out()).isEqualTo("BAD   column\nBAD   value\npass  good\n1 of 3 passed.\n");
        assertThat(run.err())
                .contains(
                        file + ":11: 'bronze' has no column `prise`. Did you mean 'price'?",
                        file + ":12: The column `day`");

        defineOffline(LANDING + "  idle: {given: {landing: []}}\n  single: {expected: {bronze: {id: 1}}}\n");
        assertThat(silt("test").exits(2).err())
                .contains(file + ":11: tests.idle checks nothing", file + ":12: ", "'id'");
    }

    @Test
    void comparesByType() throws IOException {
        defineOffline("""
                sources:
                  landing:
                    files: {path: landing, format: parquet}
                    schema: x DOUBLE, f FLOAT, at TIMESTAMP, local TIMESTAMP_NTZ, ok BOOLEAN, s STRUCT<a INT, b DATE>, list ARRAY<DOUBLE>, m MAP<INT, STRING>
                tables:
                  all_types: {streaming: "SELECT *, x + 0.2D AS sum FROM STREAM(landing)"}
                tests:
                  types:
                    given:
                      landing:
                        - {x: 0.1, f: 0.1, at: 2026-03-01T10:00:00Z, local: 2026-03-01T10:00:00, ok: true, s: {a: 1}, list: [1, 2.5], m: {1: one}}
                    expected:
                      all_types:
                        - {sum: 0.3, f: 0.10, at: "2026-03-01 11:00:00+01:00", local: 2026-03-01 10:00, ok: yes, s: {A: 1.0}, list: [1.0, 2.50], m: {1: one}}
                """);
        silt("test").exits(0);
    }

    @Test
    void aFailureSaysWhichInputAFlowWaitsFor() throws IOException {
        defineOffline("""
                tables:
                  joined: {streaming: "SELECT id FROM STREAM(json.`clicks`) LEFT JOIN users USING (id)"}
                  users: {materialized: "SELECT * FROM csv.`users.csv`"}
                tests:
                  waits: {given: {clicks: [{id: 1}]}, expected: {joined: [{id: 1}]}}
                """);
        Invocation run = silt("test").exits(1);
        assertThat(run.out()).contains("joined was not written: 1 missing");
        assertThat(run.err()).contains("joined: It waits for users, which must first have columns");
    }

    @Test
    void eachFileIsASnapshot() throws IOException {
        defineOffline("""
                sources: {dumps: {files: {path: dumps, format: csv}}}
                tables: {cities: {apply_changes: {from_snapshot: dumps, keys: id}}}
                tests:
                  shrinks:
                    steps:
                      - given: {dumps: "id,city\\n1,Oslo\\n2,Lima\\n"}
                      - {given: {dumps: [{id: 2, city: Rome}]}, expected: {cities: [{id: 2, city: Rome}]}}
                      - {given: {dumps: []}, expected: {cities: []}}
                """);
        silt("test").exits(0);
    }

    /** The pipeline's own broker holds a message that no test may see. */
    @Test
    void messagesGoThroughABrokerOfTheTestsOwn() throws IOException {
        send(city(9, "Real", 1));
        define("""
                  changes: {kafka: {topic_pattern: 'shop\\..*', format: debezium-json}}
                replicate:
                  changes: {tables: {public.users: {scd_type: 2}}}
                tables:
                  towns: {apply_changes: $CITIES, start_from: latest, on_bad_record: quarantine}}
                sinks:
                  out: {kafka: {topic: never.written}, changes: towns}
                tests:
                  rows and changes:
                    given:
                      cities: [{id: 1, city: Oslo, ts: 2}, "{broken"]
                      changes:
                        - {_key: {id: 1}, op: c, after: {id: 1, name: Ada}, source: {schema: public, table: users, ts_ms: 1000}}
                        - {_key: {id: 1}, op: u, after: {id: 1, name: Ada L.}, source: {schema: public, table: users, ts_ms: 2000}}
                    expected:
                      towns_quarantine: [{offset: 1}]
                      users: [{name: Ada, __END_AT: "1970-01-01 00:00:02"}, {name: Ada L.}]
                    steps:
                      - given: {cities: "id,city,ts\\n1,Late,1\\n2,Lima,1\\n"}
                        expected: {towns: [{id: 1, city: Oslo}, {id: 2, city: Lima}]}
                  misspelt: {given: {cities: [{id: 1, cty: Oslo}]}, expected: {towns: []}}
                """);
        Invocation run = silt("test").exits(2);
        assertThat(run.out()).startsWith("pass  rows and changes\nBAD   misspelt\n");
        assertThat(run.err()).contains("'cities' has no column `cty`");
        assertThat(folder.toFile().list()).containsExactly("pipeline.yaml");
    }

    @Test
    void tablesStandInForAllThatFeedsThemAndViewsCanBeExpected() throws IOException {
        define("""
                  db: {database: {url: "postgresql://silt@127.0.0.1:%s/never_asked"}}
                  clicks: {delta: {path: no/such/table}}
                replicate: {db: {}}
                views:
                  named:
                    sql: SELECT c.id, u.name, year(c.day) AS year FROM STREAM(clicks) c JOIN Users u USING (id)
                    expect: {short: {check: length(name) < 5, on_violation: quarantine}}
                  counted: SELECT count(*) AS n, sum(ts) AS ts FROM towns
                tables:
                  towns: {apply_changes: $CITIES}}
                tests:
                  stand-ins:
                    given:
                      users: [{id: 1, name: Ada}, {id: 2, name: Grace}]
                      clicks: {rows: [{id: 1, day: 2026-03-01}, {id: 2}], schema: "id INT, day DATE"}
                      towns: [{id: 1}, {id: 2}]
                    expected: {named: [{name: Ada, year: 2026}], named_quarantine: [{rule: short}], counted: [{n: 2, ts: null}]}
                    steps:
                      - given: {clicks: [{id: 1, day: 2027-01-01}], towns: [{ts: 5}]}
                        expected: {named: [{year: 2026}, {year: 2027}], counted: [{n: 1, ts: 5}]}
                  nothing given: {expected: {named: []}}
                  misfit: {given: {towns: [{id: one}]}, expected: {counted: []}}
                """.formatted(broker.address().split(":", -1)[1]));
        Invocation run = silt("test").exits(2);
        assertThat(run.out()).startsWith("pass  stand-ins\npass  nothing given\nBAD   misfit\n");
        assertThat(run.err()).contains("{\"id\":\"one\"} does not fit the types of 'towns'");
    }
}
