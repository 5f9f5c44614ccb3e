package dev.silt.transform.session;

import dev.silt.spec.model.Pipeline;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.apache.spark.scheduler.LiveListenerBus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryListenerBus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The session that a pipeline's flows share, which is made on first use. */
public final class Engine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    private final Pipeline pipeline;
    private final boolean continuous;
    private final Semaphore turns =
            new Semaphore(Math.max(2, Runtime.getRuntime().availableProcessors()), true);
    private volatile @Nullable SparkSession session;
    private volatile @Nullable SharedFolder sharedFolder;
    private List<String> shipment = List.of();

    public Engine(Pipeline pipeline, boolean continuous) {
        this.pipeline = pipeline;
        this.continuous = continuous;
    }

    /** For one flow. */
    public Jobs jobs() {
        return new Jobs(this);
    }

    public void warmUp() {
        Thread thread = new Thread(
                () -> {
                    try {
                        session().sessionState().analyzer();
                    } catch (RuntimeException failure) {
                        LOG.debug("The first flow with work will report that Spark cannot start", failure);
                    }
                },
                "spark-start");
        thread.setDaemon(true);
        thread.start();
    }

    /**
     * Each query with state leaves listeners on the context, which Spark never removes. They only serve queries that run,
     * and a triggered run would gather them update after update.
     */
    public void forgetStoppedQueries() {
        SparkSession started = session;
        if (started != null) {
            LiveListenerBus bus = started.sparkContext().listenerBus();
            bus.listeners().stream()
                    .filter(StreamingQueryListenerBus.class::isInstance)
                    .forEach(bus::removeListener);
        }
    }

    synchronized SparkSession session() {
        if (session == null || session.sparkContext().isStopped()) {
            session =
                    pipeline.spark().isLocal() ? SparkSessions.forFlows(pipeline, continuous, List.of()) : onCluster();
        }
        Scratch.restore(session.sparkContext());
        return session;
    }

    private SparkSession onCluster() {
        if (shipment.isEmpty()) {
            shipment = Shipment.prepare(pipeline);
        }
        if (pipeline.storage().isLocal()) {
            sharedFolder = SharedFolder.mark(pipeline.storage());
        }
        SparkSession started = SparkSessions.forFlows(pipeline, continuous, shipment);
        new ExecutorWatch(started.sparkContext(), () -> stop(started)).start();
        return started;
    }

    /** A context counts as stopped from the first moment, and one that is made before it has ended fails. */
    private synchronized void stop(SparkSession starved) {
        starved.sparkContext().stop();
    }

    /** Null unless tasks on other machines write to a local path. */
    @Nullable
    SharedFolder sharedFolder() {
        return sharedFolder;
    }

    Semaphore turns() {
        return turns;
    }

    Pipeline pipeline() {
        return pipeline;
    }

    boolean isContinuous() {
        return continuous;
    }
}
