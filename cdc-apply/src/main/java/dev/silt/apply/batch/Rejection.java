package dev.silt.apply.batch;

import dev.silt.core.change.BadRecord;
import dev.silt.core.error.UserError;
import dev.silt.spec.model.ApplyChanges;

/** A bad record on its way to quarantine. */
public record Rejection(String flow, BadRecord bad) {

    /** Throws the error that stops the table, unless the flow quarantines. */
    public static Rejection of(ApplyChanges flow, BadRecord bad) {
        if (flow.onBadRecord() == ApplyChanges.OnBadRecord.FAIL) {
            throw new UserError(
                    "Flow " + flow.name() + " cannot apply the record at "
                            + bad.record().place() + ": " + bad.reason(),
                    "Nothing is lost. Change the pipeline so that the record fits, or set on_bad_record: quarantine to put it aside, and run again.");
        }
        return new Rejection(flow.name(), bad);
    }
}
