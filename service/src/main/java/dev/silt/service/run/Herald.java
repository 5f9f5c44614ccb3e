package dev.silt.service.run;

import dev.silt.apply.control.PoisonRecord;
import dev.silt.core.error.UserError;
import dev.silt.service.Failures;
import dev.silt.service.events.EventLog;
import dev.silt.service.events.Subject;
import dev.silt.service.flow.Skipped;
import dev.silt.service.logs.Console;
import dev.silt.service.notify.Notifier;
import dev.silt.service.notify.TableAlarm;
import dev.silt.service.status.Author;
import dev.silt.service.status.Notice;
import dev.silt.service.status.TableState;
import dev.silt.spec.model.Origin;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the console, the event log, the webhook and {@code silt status} how one table is doing. */
final class Herald {
    private static final Logger LOG = LoggerFactory.getLogger(Herald.class);

    private final String name;
    private final String table;
    private final @Nullable Origin origin;
    private final boolean silent;
    private final Audience audience;
    private final TableAlarm alarm;
    private final Map<String, String> lastErrors = new HashMap<>();
    private final Set<Throwable> told = Collections.newSetFromMap(new WeakHashMap<>());

    record Audience(Author notices, FailureLog failures, EventLog events, Notifier notifier, Console console) {}

    /** @param silent for a hidden table, which goes by its owner's name, and whose failure the flow that it serves tells */
    Herald(String table, @Nullable Origin origin, boolean silent, Audience audience) {
        this(table, table, origin, silent, audience);
    }

    /** For a landing table that runs apart from its owner. Its errors go by the owner's name, as an erasure expects. */
    Herald(String landing, String owner, Audience audience) {
        this(landing, owner, null, false, audience);
    }

    private Herald(String name, String table, @Nullable Origin origin, boolean silent, Audience audience) {
        this.name = name;
        this.table = table;
        this.origin = origin;
        this.silent = silent;
        this.audience = audience;
        this.alarm = new TableAlarm(name, silent, audience.notifier());
    }

    boolean isSilent() {
        return silent;
    }

    /** The table whose orders it follows. */
    String visibleName() {
        return table;
    }

    void post(TableState state, @Nullable Long lag, @Nullable Throwable lastFailure) {
        alarm.entered(state);
        if (!silent) {
            audience.notices()
                    .post(name, new Notice(state, lag, lastFailure == null ? null : describe(lastFailure), origin));
        }
    }

    /** @param flow null for the whole table */
    void stopped(@Nullable String flow, Throwable cause) {
        String error = describe(cause);
        // A flow that waits for its input is tried again and again, and the table ends with the failure of a flow.
        if (silent || !told.add(cause) || (flow != null && error.equals(lastErrors.put(flow, error)))) {
            return;
        }
        alarm.stopped(advised(cause));
        boolean skipped = cause instanceof Skipped;
        String who = flow == null ? table : new Subject(table, flow).toString();
        report(cause, who + (skipped ? " is skipped: " : " failed: ") + error);
        audience.events().setback(skipped ? EventLog.Setback.SKIPPED : EventLog.Setback.FAILED, table, flow, error);
    }

    void leftOut() {
        if (!silent) {
            audience.console().progress(table + " is paused, so this update has left it out");
        }
    }

    void retrying(Throwable cause, Duration wait) {
        alarm.retrying(cause, wait);
        String error = describe(cause);
        report(cause, table + " is opened again in " + wait.toSeconds() + " s, after: " + error);
        audience.events().setback(EventLog.Setback.RETRYING, table, null, error);
    }

    private String describe(Throwable cause) {
        return audience.console().secrets().hide(Failures.describe(advised(cause)));
    }

    /** With the command that gets past a poison record. */
    Throwable advised(Throwable cause) {
        if (!(cause instanceof PoisonRecord poison)) {
            return Failures.explained(cause);
        }
        String command = audience.console()
                .command("resume", table, "--skip", poison.place().toString());
        return new UserError(
                poison.problem(),
                poison.remedy() + " If this one record is at fault, quarantine it and go on with " + command);
    }

    private void report(Throwable cause, String message) {
        if (!(advised(cause) instanceof UserError)) {
            LOG.error("Table {} failed", table, cause);
        }
        audience.failures().report(cause, table, message);
    }
}
