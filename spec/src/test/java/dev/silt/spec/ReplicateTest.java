package dev.silt.spec;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.TableName;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.ColumnChoice;
import dev.silt.spec.model.History;
import dev.silt.spec.model.Origin;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Replication;
import dev.silt.spec.model.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicateTest extends PipelineFiles {
    private static final TableName ORDERS = new TableName("public", "orders");
    private static final String SOURCES = HEAD + "  db: {database: {url: 'postgresql://me@db/shop'}}\n";

    private Replication replication(String settings) {
        return load(HEAD + "replicate: {events: {" + settings + "}}")
                .replications()
                .get(0);
    }

    private static Table define(Replication replication, String table, boolean keyed) {
        TableName name = new TableName("public", table);
        return replication
                .tables()
                .define(name, requireNonNull(replication.topics()).narrowedTo(name), keyed);
    }

    @Test
    void entriesAreLaidOverTheDefaults() {
        Replication replication = replication("""
                name: "{schema}_{table}",
                  defaults: {scd_type: 2, track_history_except: seen, except_columns: note, select: {a: '1'}},
                  tables: {orders: {name: sales, scd_type: 1, columns: [id], select: {b: '2'}}, 'public.o*': {scd_type: 2, comment: any}}""");
        Table orders = define(replication, "orders", true);
        Table users = define(replication, "users", true);

        assertThat(orders).returns("sales", Table::name).returns("any", Table::comment);
        assertThat(orders.history()).returns(1, History::scdType).returns(ColumnChoice.ALL, History::tracked);
        assertThat(orders.flows().get(0))
                .returns(ColumnChoice.only(List.of("id")), ApplyChanges::columns)
                .returns(Map.of("a", "1", "b", "2"), ApplyChanges::select);
        assertThat(Origin.in(orders.properties())).contains(new Origin("events", ORDERS));
        assertThat(users.name()).isEqualTo("public_users");
        assertThat(users.history().tracked()).isEqualTo(ColumnChoice.allExcept(List.of("seen")));
    }

    @Test
    void aTableWithoutAKeyIsAppended() {
        Replication replication = replication(
                "defaults: {scd_type: 2}, tables: {given: {keys: id}, wrong: {scd_type: 2}, forced: {mode: merge}}");

        assertThat(define(replication, "log", false))
                .returns(1, table -> table.history().scdType())
                .returns(ApplyChanges.Mode.APPEND, table -> table.flows().get(0).mode());
        assertThat(define(replication, "given", false))
                .returns(2, table -> table.history().scdType())
                .returns(ApplyChanges.Mode.MERGE, table -> table.flows().get(0).mode());
        assertThatThrownBy(() -> define(replication, "wrong", false))
                .hasMessageContainingAll("pipeline.yaml:6", "scd_type needs a key, and public.wrong has none");
        assertThatThrownBy(() -> define(replication, "forced", false)).hasMessageContaining("Add 'keys'");
    }

    @Test
    void anySourceNameGivesASafeAndStableOne() {
        Replication.Tables tables = replication("").tables();
        Set<String> names = new HashSet<>(
                List.of("..", "a/b", "a b", "a.b", "a_b", "_kafka", "event_log", "注文", "$1{table}", "x".repeat(300)));
        Random random = new Random(3);
        while (names.size() < 2_000) {
            names.add(random.ints(random.nextInt(1, 6), 0, 0x300)
                    .mapToObj(Character::toString)
                    .collect(Collectors.joining()));
        }

        assertThat(names.stream()
                        .map(name -> tables.nameOf(new TableName("public", name)))
                        .collect(Collectors.toSet()))
                .hasSameSizeAs(names)
                .allMatch(name -> name.matches("[A-Za-z0-9]\\w{0,127}"))
                .doesNotContain("event_log");
        assertThat(tables.nameOf(new TableName("public", "Order Items"))).isEqualTo("Order_Items_4b84bd35");
    }

    @Test
    void includesAndProfilesReachIt() {
        write("more.yaml", "replicate:\n  db:\n");
        Pipeline pipeline =
                load(SOURCES + "include: more.yaml\nprofiles: {prod: {replicate: {db: {name: 'p_{table}'}}}}", "prod");

        assertThat(pipeline.replications().get(0).tables().nameOf(ORDERS)).isEqualTo("p_orders");
    }

    @Test
    void anEntryThatMatchesNothingIsNamedWithTheNearestTable() {
        assertThat(replication("tables: {public.order: {}, orders: {}}").entriesMatchingNoneOf(List.of(ORDERS)))
                .singleElement()
                .asString()
                .contains("tables.public.order matches no table", "Did you mean 'public.orders'?");
    }

    @Test
    void aSeedIsASecondFlowAndLetsTheFirstBeginLate() {
        Table table = load(HEAD + "tables: {t: {apply_changes: {from: events, seed: rows, keys: id}}}")
                .tables()
                .get(0);

        assertThat(table.flows())
                .extracting(flow -> flow.source().name() + " " + flow.mode() + " " + flow.startFrom())
                .containsExactly("events MERGE Earliest[]", "rows SEED Beginning[]");
    }

    @Test
    void aSeedUnderGoldenGatesPartialUpdatesNeedsADeclaredSchema() {
        assertThat(problems(HEAD + "  trail: {kafka: {topic: t, format: ogg-json}}\n"
                        + "tables: {t: {apply_changes: {from: trail, seed: rows, keys: id}}}"))
                .singleElement()
                .asString()
                .contains("needs a 'schema' on 'trail'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            db: {}, evnts: {}                                             | Did you mean 'events'?
            db: {}, rows: {}                                              | name no table
            db: {name: orders}                                            | around {table}
            db: {name: {table}}                                           | in quotes
            db: {tables: {t: {name: ../t}}}                               | letters, digits
            db: {defaults: {name: t}}                                     | unknown key 'name'
            db: {defaults: {from: events}}                                | unknown key 'from'
            db: {defaults: {sequence_by: ts}, tables: {a: {}, b: {}}}     | its log gives the exact order
            db: {tables: {t: {start_from: latest}}}                       | begins with a snapshot
            db: {defaults: {seed: events}}                                | begins with a snapshot
            db: {defaults: {track_history: a}}                            | no effect on an SCD 1 table
            db: {tables: {t: {track_history: a}}}                         | no effect on an SCD 1 table
            db: {tables: {t: {mode: append, scd_type: 2}}}                | does not go with 'mode: append'
            db: {defaults: {keys: a, columns: b}, tables: {a: {}, b: {}}} | leaves out the key
            db: {defaults: {properties: {silt.source: x}}}                | Silt keeps itself
            db: {}, events: {defaults: {seed: events}}                    | the changes themselves
            """)
    void refusesAMistakeOnce(String replicate, String expected) {
        assertThat(problems(SOURCES + "replicate: {" + replicate + "}"))
                .singleElement()
                .asString()
                .startsWith("pipeline.yaml:7: replicate.")
                .contains(expected);
    }
}
