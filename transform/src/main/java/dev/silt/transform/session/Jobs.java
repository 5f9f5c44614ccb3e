package dev.silt.transform.session;

import com.google.common.collect.Lists;
import dev.silt.core.expression.Scala;
import dev.silt.spec.model.SparkSettings;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.execution.SQLExecution;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;

/** One flow's use of Spark. Its jobs take turns with those of other flows, and are cancelled together. */
public final class Jobs {
    private static final String GROUP = "spark.jobGroup.id";
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";

    /** A query keeps its number of partitions for ever, and may start before all executors are there. */
    private static final int FEWEST_ON_CLUSTER = 8;

    private final Engine engine;
    private final String group = UUID.randomUUID().toString();
    private final AtomicInteger running = new AtomicInteger();
    private volatile @Nullable SparkContext context;
    private volatile boolean cancelled;

    /** What a task makes of the items of one partition. Each is valid until the next is asked for. */
    public interface Task<I, T extends Serializable> extends Serializable {
        T run(Iterator<I> items);
    }

    Jobs(Engine engine) {
        this.engine = engine;
    }

    public boolean isContinuous() {
        return engine.isContinuous();
    }

    public SparkSettings settings() {
        return engine.pipeline().spark();
    }

    /** The session's, without starting it. */
    public ZoneId timeZone() {
        return DateTimeUtils.getZoneId(
                settings().properties().getOrDefault(SparkSessions.TIME_ZONE, SparkSessions.DEFAULT_TIME_ZONE));
    }

    /** For a plan that Silt has built from resolved parts, which the analyzer would take for a user's query. */
    public Dataset<Row> resolved(LogicalPlan plan) {
        plan.setAnalyzed();
        return dataset(plan);
    }

    public Dataset<Row> dataset(LogicalPlan plan) {
        return dataset(session(), plan);
    }

    public static Dataset<Row> dataset(SparkSession session, LogicalPlan plan) {
        return org.apache.spark.sql.classic.Dataset.ofRows((org.apache.spark.sql.classic.SparkSession) session, plan);
    }

    /** Also makes it this thread's session, where Delta looks for settings. */
    public SparkSession session() {
        SparkSession session = engine.session();
        SparkSession.setActiveSession(session);
        context = session.sparkContext();
        return session;
    }

    /** Each partition of state is a database, so there are no more of them than cores, unless the user says so. */
    public SparkSession sessionForState() {
        SparkSession session = session().newSession();
        if (!settings().properties().containsKey(PARTITIONS)) {
            int cores = session.sparkContext().defaultParallelism();
            session.conf().set(PARTITIONS, settings().isLocal() ? cores : Math.max(FEWEST_ON_CLUSTER, cores));
        }
        return session;
    }

    /** Runs the query, and gives the result of each partition in order. */
    public <T extends Serializable> List<T> run(Dataset<Row> rows, Task<InternalRow, T> task) {
        return inTurn(rows.sparkSession(), () -> collect(rows.queryExecution().toRdd(), task));
    }

    public <I, T extends Serializable> List<T> run(RDD<I> items, Task<I, T> task) {
        return inTurn(session(), () -> collect(items, task));
    }

    /** The rows of a {@link #resolved} plan. Its shuffles and broadcasts run now. */
    public RDD<InternalRow> rows(LogicalPlan plan) {
        Dataset<Row> rows = resolved(plan);
        return inTurn(rows.sparkSession(), () -> rows.queryExecution().toRdd());
    }

    /** Brings one partition to the driver. */
    public <I extends Serializable> List<I> fetch(RDD<I> items, int partition) {
        Task<I, ArrayList<I>> all = Lists::newArrayList;
        return inTurn(session(), () -> collect(items, all, IntStream.of(partition)))
                .get(0);
    }

    private <T> T inTurn(SparkSession session, Supplier<T> work) {
        SparkContext spark = session.sparkContext();
        awaitTurn();
        String outerGroup = spark.getLocalProperty(GROUP);
        running.incrementAndGet();
        try {
            requireRunning();
            spark.setLocalProperty(GROUP, group);
            return SQLExecution.withSQLConfPropagated((org.apache.spark.sql.classic.SparkSession) session, work::get);
        } finally {
            running.decrementAndGet();
            spark.setLocalProperty(GROUP, outerGroup);
            engine.turns().release();
        }
    }

    public void requireRunning() {
        if (cancelled) {
            throw new CancellationException("The flow was stopped");
        }
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void cancel() {
        cancelled = true;
        SparkContext spark = context;
        if (spark != null && !spark.isStopped()) {
            spark.cancelJobGroupAndFutureJobs(group);
            if (running.get() > 0) {
                // Spark refuses a cancelled group's later jobs, but not the shuffle stages that it submits on their
                // own.
                CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(this::cancel);
            }
        }
    }

    private void awaitTurn() {
        try {
            while (!engine.turns().tryAcquire(100, TimeUnit.MILLISECONDS)) {
                requireRunning();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }

    private <I, T extends Serializable> List<T> collect(RDD<I> rows, Task<I, T> task) {
        return collect(rows, task, IntStream.range(0, rows.getNumPartitions()));
    }

    private <I, T extends Serializable> List<T> collect(RDD<I> rows, Task<I, T> task, IntStream partitions) {
        @SuppressWarnings("unchecked") // An array of objects, of which each is a task's result.
        T[] results = (T[]) rows.sparkContext()
                .runJob(
                        rows,
                        new Call<>(task, engine.sharedFolder()),
                        Scala.<Object>seq(partitions.boxed().toList()),
                        ClassTag.<T>apply(Serializable.class));
        return List.of(results);
    }

    /** A class, since Spark would read and search the bytecode of a lambda for each job. */
    private static final class Call<I, T extends Serializable>
            extends AbstractFunction2<TaskContext, scala.collection.Iterator<I>, T> implements Serializable {
        private static final long serialVersionUID = 1;

        private final Task<I, T> task;
        private final @Nullable SharedFolder folder;

        Call(Task<I, T> task, @Nullable SharedFolder folder) {
            this.task = task;
            this.folder = folder;
        }

        @Override
        public T apply(TaskContext context, scala.collection.Iterator<I> rows) {
            if (folder != null) {
                folder.require();
            }
            return task.run(CollectionConverters.asJava(rows));
        }
    }
}
