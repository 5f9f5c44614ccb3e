package dev.silt.transform.delta;

import dev.silt.core.expression.Scala;
import dev.silt.transform.session.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.storage.StorageLevel;
import scala.Option;
import scala.reflect.ClassTag;

/** Computes deltas, and has Spark hold them in memory or on disk until it is closed. */
public final class Settler implements AutoCloseable {
    /** The heap that a task fills with rows, and that the driver fetches at once. */
    private static final long PART_BYTES = 24 << 20;

    private final Jobs jobs;
    private final List<RDD<Block>> held = new ArrayList<>();

    public Settler(Jobs jobs) {
        this.jobs = jobs;
    }

    /** Empty if nothing is left of it. */
    public Optional<Settled> settle(Delta delta) {
        Settled packed = pack(jobs.rows(delta.plan()), delta.columns(), PART_BYTES, !delta.onlyAdds());
        boolean mayCancel = packed.added() > 0 && packed.census().blocks > 1;
        if (packed.removed() > 0 && (mayCancel || packed.largestPart() > PART_BYTES)) {
            packed = pack(gathered(packed), delta.columns(), Long.MAX_VALUE, true);
        }
        return packed.size() == 0 ? Optional.empty() : Optional.of(packed);
    }

    /** Holds plain rows. */
    Optional<Settled> keep(LogicalPlan rows) {
        return settle(Delta.adding(rows));
    }

    /** Brings equal rows into one partition, of a size that fits the heap. */
    private RDD<InternalRow> gathered(Settled packed) {
        int partitions = (int) (packed.census().heapBytes / PART_BYTES + 1);
        List<Attribute> hashed = packed.columns().stream()
                .filter(column -> !column.dataType()
                        .existsRecursively(type -> type instanceof MapType || type instanceof VariantType))
                .toList();
        if (partitions == 1 || hashed.isEmpty()) {
            return packed.signedRows().toJavaRDD().coalesce(1).rdd();
        }
        return jobs.rows(new RepartitionByExpression(
                Scala.seq(hashed), packed.delta().plan(), Option.apply(partitions), Option.empty()));
    }

    private Settled pack(RDD<InternalRow> rows, List<Attribute> columns, long blockBytes, boolean cancels) {
        DataType[] types = Settled.typesOf(columns);
        RDD<Block> blocks = rows.mapPartitions(
                        new Packer(types, blockBytes, cancels), false, ClassTag.apply(Block.class))
                .persist(StorageLevel.MEMORY_AND_DISK());
        // What a lost executor held must fail the refresh: computed again, it may differ from what other steps have
        // seen.
        blocks.localCheckpoint();
        held.add(blocks);
        List<Census> parts = jobs.run(blocks, part -> {
            Census census = new Census(types);
            part.forEachRemaining(census::count);
            return census;
        });
        return new Settled(jobs, blocks, parts, columns);
    }

    @Override
    public void close() {
        held.forEach(blocks -> blocks.unpersist(false));
    }
}
