package dev.silt.service.query;

import dev.silt.core.error.UserError;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.runtime.BoxedUnit;

/**
 * Refuses commands that change things. It judges analysed plans, so it also sees those inside a script or an
 * {@code EXECUTE IMMEDIATE}.
 */
final class WriteGuard {
    private static final Pattern READING = Pattern.compile("(Describe|Show|Explain|ExecuteImmediate).*");
    private static final Pattern CATALOG_ONLY = Pattern.compile("(DropTable|RenameTable|AlterTableRename)(Command)?");

    private volatile boolean writesAllowed = true;

    void allowWrites(boolean allowed) {
        writesAllowed = allowed;
    }

    BoxedUnit install(SparkSessionExtensions extensions) {
        extensions.injectCheckRule(session -> plan -> {
            plan.foreach(this::check);
            return BoxedUnit.UNIT;
        });
        return BoxedUnit.UNIT;
    }

    private BoxedUnit check(LogicalPlan node) {
        if (CATALOG_ONLY.matcher(node.nodeName()).matches()) {
            throw new UserError(
                    "A table's name comes from the pipeline file, so SQL cannot drop or rename it",
                    "Change the file, and move or delete the table's folder.");
        }
        if (!writesAllowed
                && node instanceof Command
                && !READING.matcher(node.nodeName()).matches()) {
            throw new UserError("This statement is not a query, and 'silt sql' only reads", "Add --write to run it.");
        }
        return BoxedUnit.UNIT;
    }
}
