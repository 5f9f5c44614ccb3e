package dev.silt.core.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.error.UserError;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowQueryTests {
    private static final StructType INPUT =
            StructType.fromDDL("id BIGINT, name STRING, __metadata STRUCT<offset: BIGINT>");
    private static final InternalRow ROW = Queries.row(7L, "ann", Queries.row(3L));

    @Test
    void selectingEverythingPassesTheRowOn() {
        assertThat(Queries.compile("SELECT * FROM (SELECT * FROM t)", INPUT).apply(ROW))
                .isSameAs(ROW);
        RowQuery chosen = Queries.compile("SELECT name AS n, id FROM t", INPUT);
        assertThat(chosen.apply(ROW).getUTF8String(0)).isSameAs(ROW.getUTF8String(1));
        assertThat(Queries.json(chosen, ROW)).isEqualTo("{\"n\":\"ann\",\"id\":7}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT * FROM t                                          | 0 1 2
            SELECT name FROM t WHERE id > 0                          | 0 1
            SELECT id + 1 FROM (SELECT *, __metadata.offset o FROM t) | 0
            SELECT name FROM t WHERE __metadata.offset > 1           | 1 2
            """)
    void knowsWhichColumnsItReads(String sql, String ordinals) {
        RowQuery query = Queries.compile(sql, INPUT);
        assertThat(IntStream.range(0, 3).filter(query::reads).mapToObj(Integer::toString))
                .containsExactly(ordinals.split(" "));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT id FROM t",
                "SELECT count(*) FROM t",
                "SELECT first(id) FROM t",
                "SELECT any_value(id) FROM t",
                "SELECT id FROM t GROUP BY id",
                "SELECT id FROM t HAVING id > 0",
                "SELECT * FROM t LIMIT 1",
                "SELECT * FROM t ORDER BY id",
                "SELECT * FROM t JOIN t u",
                "SELECT * FROM t UNION ALL SELECT * FROM t",
                "SELECT explode(array(id)) FROM t",
                "SELECT json_tuple(name, 'a') FROM t",
                "SELECT * FROM t LATERAL VIEW explode(array(1)) e",
                "SELECT rank() OVER (ORDER BY id) FROM t",
                "SELECT window(now(), '1 hour') FROM t",
                "SELECT * FROM t WHERE id IN (SELECT 1)",
                "SELECT 1",
                "VALUES (1)",
                "SELECT * FROM range(3)",
                "SELECT input_file_name() FROM t",
                "SELECT IDENTIFIER('s' || 'um')(id) FROM t",
                "WITH a AS (SELECT max(id) FROM t) SELECT * FROM a",
                "SELECT * FROM t TABLESAMPLE (5 PERCENT)",
                "SELECT * FROM t WHERE rand() BETWEEN 0.1 AND 0.2"
            })
    void leavesToSparkWhatLooksBeyondARow(String sql) {
        assertThat(RowQuery.isRowWise(Queries.parse(sql))).isFalse();
    }

    @Test
    void everyBuiltInFunctionThatCountsAsRowWiseRuns() {
        Pattern example = Pattern.compile("(?m)^\\s*> SELECT (.*?)( FROM VALUES .*?)?;?$");
        Map<String, String> failures = new TreeMap<>();
        int ran = 0;
        var registry = FunctionRegistry$.MODULE$.builtin();
        for (var name : Scala.list(registry.listFunction())) {
            ExpressionInfo function = registry.lookupFunction(name).get();
            var select = example.matcher(function.getExamples());
            if (function.getClassName().contains(".aggregate.")) {
                assertThat(BuiltIns.beyondOneRow(Trees.call(name.funcName())))
                        .as(name.funcName())
                        .isPresent();
            }
            if (!select.find()) {
                continue;
            }
            LogicalPlan plan;
            try {
                plan = Queries.over(INPUT, Queries.parse("SELECT " + select.group(1) + " FROM t"));
                Plans.analyze(plan);
            } catch (Exception needsOtherInput) {
                continue;
            }
            try {
                if (RowQuery.isRowWise(plan)) {
                    ran++;
                    RowQuery.compile(plan).apply(ROW);
                }
            } catch (UserError | EvaluationError e) {
                failures.put(name.funcName(), e.getMessage());
            }
        }
        assertThat(ran).isGreaterThan(300);
        // The examples of the last three assume another setting for escapes.
        assertThat(failures).containsOnlyKeys("raise_error", "regexp", "regexp_like", "rlike");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowHasOneTimeAndTheClockRuns(boolean generated) {
        RowQuery query = Queries.compile(
                "SELECT current_timestamp(), now() = current_timestamp AND current_date = date(now()) AND localtimestamp() = now() FROM t",
                INPUT);
        query.apply(ROW);
        if (generated) {
            query.generateNow();
        }
        long before = DateTimeUtils.instantToMicros(Instant.now());
        InternalRow result = query.apply(ROW);
        assertThat(result.getLong(0)).isBetween(before, DateTimeUtils.instantToMicros(Instant.now()));
        assertThat(result.getBoolean(1)).isTrue();
    }

    @Test
    void identifiersRepeatNeitherInGeneratedCodeNorInAnotherCopy() {
        LogicalPlan plan = Plans.analyze(Queries.over(INPUT, Queries.parse("SELECT uuid() AS u, u AS same FROM t")));
        Set<String> seen = new HashSet<>();
        for (RowQuery query : List.of(RowQuery.compile(plan), RowQuery.compile(plan))) {
            for (int i = 0; i < 3 * Computation.ROWS_BEFORE_CODE; i++) {
                if (i == 2 * Computation.ROWS_BEFORE_CODE) {
                    query.generateNow();
                }
                InternalRow row = query.apply(ROW);
                assertThat(seen.add(row.getString(0)) && row.getString(0).equals(row.getString(1)))
                        .isTrue();
            }
        }
    }

    @Test
    void aRowThatFailsDoesNotSpoilTheNext() {
        RowQuery query = Queries.compile("SELECT CAST(name AS INT) AS n FROM t", INPUT);
        assertThatThrownBy(() -> query.apply(ROW))
                .isInstanceOf(EvaluationError.class)
                .hasMessageContaining("'ann'")
                .hasMessageMatching(".{1,200}");
        assertThat(Queries.json(query, Queries.row(1L, "5", null))).isEqualTo("{\"n\":5}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NAMEE            | Unknown column `NAMEE`. Did you mean `name`?
            t.idd            | Unknown column `t`.`idd`. Did you mean `id`?
            uper(name)       | Unknown function uper.
            id + array(1)    | data type mismatch
            __metadata.nope  | No such struct field `nope`
            """)
    void aMistakeHasPlainWordsAndItsLine(String column, String message) {
        assertThatThrownBy(() -> Queries.compile("SELECT\n  id,\n  " + column + "\nFROM t", INPUT))
                .hasMessageContaining(message)
                .hasMessageMatching(".{1,300}")
                .isInstanceOfSatisfying(
                        QueryError.class, error -> assertThat(error.line()).isEqualTo(3));
    }

    @Test
    void suggestsTheNearestOfManyColumnsWhateverItsCase() {
        StructType wide = StructType.fromDDL("a INT, b INT, c INT, d INT, e INT, f INT, g INT, customer_id INT");
        assertThatThrownBy(() -> Queries.compile("SELECT CUSTOMERID FROM t", wide))
                .hasMessageContaining("`customer_id`");
    }

    @Test
    void analyzesTableFunctionsAndWindows() {
        LogicalPlan plan = Plans.analyze(
                Queries.over(
                        INPUT,
                        Queries.parse(
                                "SELECT window.start, count(*) n FROM t, LATERAL explode(array(1)) GROUP BY window(timestamp_seconds(id), '1 hour')")));
        assertThat(plan.schema().fieldNames()).containsExactly("start", "n");
    }
}
