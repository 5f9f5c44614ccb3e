package dev.silt.service.run;

import dev.silt.apply.TableApplier;
import dev.silt.spec.model.Table;
import java.util.concurrent.CompletableFuture;

/** A table, and the way in which its changes reach it. */
interface Feed {
    Table table();

    /** Subscribes the flows, and completes when there is no more to deliver. It may block for a moment. */
    CompletableFuture<Void> deliverTo(TableApplier writer);
}
