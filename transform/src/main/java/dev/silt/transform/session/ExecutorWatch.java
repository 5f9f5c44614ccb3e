package dev.silt.transform.session;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops a context whose jobs have no executor. Spark would wait for ever and in silence, also after a restart of the master
 * has made the cluster forget it. The flows fail, and their next try registers anew.
 */
final class ExecutorWatch {
    private static final String PATIENCE = "spark.scheduler.maxRegisteredResourcesWaitingTime";
    private static final Logger LOG = LoggerFactory.getLogger(ExecutorWatch.class);

    private final SparkContext spark;
    private final Runnable stop;
    private final long patienceSeconds;
    private long starvedSeconds;

    ExecutorWatch(SparkContext spark, Runnable stop) {
        this.stop = stop;
        this.spark = spark;
        this.patienceSeconds = spark.conf().getTimeAsSeconds(PATIENCE, "60s");
    }

    void start() {
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(this::look);
    }

    private void look() {
        if (spark.isStopped()) {
            return;
        }
        boolean starved =
                spark.getExecutorIds().isEmpty() && spark.statusTracker().getActiveJobIds().length > 0;
        starvedSeconds = starved ? starvedSeconds + 1 : 0;
        if (starvedSeconds <= patienceSeconds) {
            start();
            return;
        }

        LOG.warn("{}", complaint());
        stop.run();
    }

    private String complaint() {
        return ("The Spark cluster at %s has given no executor for %d s. Check that it runs Spark %s, that a worker has cores"
                        + " and memory to spare, and that the workers reach this process at %s (spark.driver.host).")
                .formatted(
                        spark.master(),
                        patienceSeconds,
                        spark.version(),
                        spark.conf().get("spark.driver.host"));
    }
}
