package dev.silt.capture.run;

import dev.silt.capture.message.JsonBuffer;
import dev.silt.capture.store.CaptureTopics;
import dev.silt.capture.store.Outbox;
import dev.silt.spec.model.DatabaseSource;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** What the parts of one session share. Only the loop's thread touches the outbox. */
record Parts(
        DatabaseSource source,
        Loop loop,
        Outbox outbox,
        CaptureTopics topics,
        Place place,
        Reports reports,
        JsonBuffer buffer,
        Path scratch,
        boolean once,
        BooleanSupplier stopping) {}
