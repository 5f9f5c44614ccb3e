package dev.silt.service.erase;

import dev.silt.apply.codec.Bookkeeping;
import dev.silt.apply.control.KeyText;
import dev.silt.apply.layout.ChangeLog;
import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Layout;
import dev.silt.core.error.UserError;
import dev.silt.core.expression.Condition;
import dev.silt.core.expression.EvaluationError;
import dev.silt.core.expression.FunctionDefinition;
import dev.silt.core.expression.SqlExpression;
import dev.silt.core.schema.FieldNames;
import dev.silt.table.erase.Traces;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The condition of an erasure, bound to the few columns that it and the table's key need. It serves one thread. */
final class Criterion {
    private final List<String> named;
    private final List<String> keys;
    private final boolean hasOwnKeys;
    private final Traces traces;
    private final Condition condition;
    private final KeyText keyText;
    private final int bookkeeping;

    Criterion(String sql, TableFolder folder, Snapshot stored, List<FunctionDefinition> functions) {
        SqlExpression expression = SqlExpression.compile(sql, stored.schema(), functions);
        named = expression.references().stream()
                .mapToObj(ordinal -> stored.schema().fields()[ordinal].name())
                .toList();
        if (named.isEmpty() || !expression.isDeterministic()) {
            throw new UserError(
                    "The condition must name a column, and must not depend on chance or on the clock",
                    "Write one such as \"id = 7\".");
        }
        List<String> own = stored.domain(Definition.DOMAIN, Definition.class)
                .filter(definition -> !ChangeLog.ORDER.equals(definition.sequenceType()))
                .map(Definition::keys)
                .orElse(List.of());
        hasOwnKeys = !own.isEmpty();
        keys = hasOwnKeys ? own : named;
        traces = new Traces(
                folder,
                stored,
                Stream.of(keys, named, List.of(Layout.BOOKKEEPING))
                        .flatMap(List::stream)
                        .toList());
        condition = Condition.of(SqlExpression.compile(sql, traces.columns(), functions));
        keyText = new KeyText(traces.columns(), keys);
        bookkeeping = stored.domain(Definition.DOMAIN).isPresent()
                ? FieldNames.indexOf(traces.columns(), Layout.BOOKKEEPING)
                : -1;
    }

    /** The columns that the condition names. */
    List<String> named() {
        return named;
    }

    /** The table's key. In a table that has none, the columns that the condition names stand for it. */
    List<String> keys() {
        return keys;
    }

    boolean hasOwnKeys() {
        return hasOwnKeys;
    }

    /** The other methods take its rows. */
    Traces traces() {
        return traces;
    }

    /** Null for a row whose key is unknown. */
    @Nullable
    List<@Nullable String> keyOf(InternalRow row) {
        List<@Nullable String> key = keyText.of(row);
        return hasOwnKeys && key.contains(null) ? null : key;
    }

    boolean matches(InternalRow row) {
        // A remembered delete has only its key, and the nulls beside that are no values.
        boolean isDelete =
                bookkeeping >= 0 && !row.isNullAt(bookkeeping) && Bookkeeping.isDelete(row.getBinary(bookkeeping));
        if (isDelete && !(hasOwnKeys && keys.containsAll(named))) {
            return false;
        }
        return test(condition, row);
    }

    static boolean test(Condition condition, InternalRow row) {
        try {
            return condition.test(row);
        } catch (EvaluationError failure) {
            throw new UserError(
                    String.valueOf(failure.getMessage()), "Correct the condition. Nothing was erased.", failure);
        }
    }
}
