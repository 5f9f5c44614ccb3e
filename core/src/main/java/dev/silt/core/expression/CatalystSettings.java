package dev.silt.core.expression;

import java.util.function.Supplier;
import org.apache.spark.sql.internal.SQLConf;

/** The settings under which Catalyst reads an expression, whatever the JVM or a Spark session in it says. */
final class CatalystSettings {
    static final String TIME_ZONE = "UTC";
    private static final SQLConf SETTINGS = new SQLConf();

    static {
        SETTINGS.setConfString("spark.sql.session.timeZone", TIME_ZONE);
        SETTINGS.setConfString("spark.sql.ansi.enabled", "true");
        SETTINGS.setConfString("spark.sql.caseSensitive", "false");
        // Resolving one level of an expression can take the analyzer several passes.
        SETTINGS.setConfString("spark.sql.analyzer.maxIterations", Integer.toString(5 * SqlParser.MAX_DEPTH));
        // Otherwise BETWEEN and nullif become a form that only a query plan can run.
        SETTINGS.setConfString("spark.sql.alwaysInlineCommonExpr", "true");
    }

    private CatalystSettings() {}

    static <T> T apply(Supplier<T> work) {
        return SQLConf.withExistingConf(SETTINGS, work::get);
    }
}
