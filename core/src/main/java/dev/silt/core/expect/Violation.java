package dev.silt.core.expect;

import dev.silt.core.error.UserError;
import dev.silt.core.expect.Expectation.OnViolation;
import dev.silt.core.expression.EvaluationError;
import dev.silt.core.json.RowJson;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** The strictest rule that a row breaks. It looks at the row, so it lasts only until that is reused. */
public final class Violation {
    private static final int MAX_ROW_LENGTH = 1000;

    private final Expectation broken;
    private final @Nullable EvaluationError error;
    private final RowJson json;
    private final InternalRow row;

    Violation(Expectation broken, @Nullable EvaluationError error, RowJson json, InternalRow row) {
        this.broken = broken;
        this.error = error;
        this.json = json;
        this.row = row;
    }

    /** The rule's name. */
    public String rule() {
        return broken.name();
    }

    /** Never {@link OnViolation#WARN}. */
    public OnViolation onViolation() {
        return broken.onViolation();
    }

    public String reason() {
        return "The row breaks the expectation `%s`%s"
                .formatted(
                        broken.name(), error == null ? " (" + broken.check().strip() + ")" : ". " + error.getMessage());
    }

    /** Shows the row and its place, such as a record's position or a flow's name. */
    public UserError failure(String place) {
        return new UserError(
                "%s, at %s: %s".formatted(reason(), place, json.shortText(row, MAX_ROW_LENGTH)),
                "Correct the rule, or set its `on_violation` to drop or quarantine; in SQL that takes an EXPECT with ON VIOLATION.");
    }
}
