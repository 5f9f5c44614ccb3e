package dev.silt.service.cli;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.util.SignalUtils;

/**
 * Turns SIGTERM and SIGINT into a request to stop. A shutdown hook would not do: it cannot set the exit status, and
 * libraries' hooks would close things under the last commit.
 */
final class StopSignals {
    private StopSignals() {}

    static CompletableFuture<Void> listen() {
        CompletableFuture<Void> request = new CompletableFuture<>();
        // A handler that returns false passes the signal on, so a second one ends the process at once.
        List.of("TERM", "INT").forEach(name -> SignalUtils.register(name, () -> request.complete(null)));
        return request;
    }
}
