package dev.silt.service.run;

import dev.silt.apply.CommitReport;
import dev.silt.apply.Outcome;
import dev.silt.core.change.Operation;
import dev.silt.service.metrics.TableGauges;
import dev.silt.service.status.TableState;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** What one table has done in this run, for people to read. */
final class Progress implements Consumer<CommitReport> {
    private final TableGauges table;
    private long changes;
    private long quarantined;
    private long rows;
    private long commits;
    private long commitsShown;

    Progress(TableGauges table) {
        this.table = table;
    }

    @Override
    public synchronized void accept(CommitReport report) {
        for (Operation operation : Operation.values()) {
            for (Outcome outcome : Outcome.values()) {
                changes += report.counts().get(operation, outcome);
            }
        }
        quarantined += report.counts().quarantined();
        rows = report.rows();
        commits++;
    }

    /** Empty for a table that is idle. */
    synchronized Optional<String> news() {
        boolean idle = commits == commitsShown
                && table.state() != TableState.STARTING
                && (table.lag() == 0 || !table.state().isActive());
        commitsShown = commits;
        return idle ? Optional.empty() : Optional.of(summary());
    }

    synchronized String summary() {
        return String.format(
                        Locale.ROOT, "%s: %s, changes %,d, commits %,d", table.name(), table.state(), changes, commits)
                + (quarantined == 0 ? "" : String.format(Locale.ROOT, ", quarantined %,d", quarantined))
                + (commits == 0 ? "" : String.format(Locale.ROOT, ", rows %,d", rows))
                + (table.lag() == 0 ? "" : String.format(Locale.ROOT, ", unread %,d", table.lag()));
    }
}
