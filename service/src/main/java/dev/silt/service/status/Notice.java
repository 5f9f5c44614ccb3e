package dev.silt.service.status;

import org.jspecify.annotations.Nullable;

/**
 * What a run says about one table that the table itself cannot.
 *
 * @param lag known only after a clean stop, when all that was read is committed
 */
public record Notice(
        TableState state, @Nullable Long lag, @Nullable String lastError) {}
