package dev.silt.transform.delta;

import dev.silt.core.batch.RowEdit;
import dev.silt.core.expression.Scala;
import dev.silt.transform.catalyst.Terms;
import dev.silt.transform.session.Jobs;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap$;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;
import scala.math.BigInt;
import scala.reflect.ClassTag;

/** A delta that has been computed and is held by Spark, in which no row is both added and removed. */
public final class Settled {
    /** Beyond this a result is not broadcast on Silt's word. */
    private static final long SMALL_HEAP_BYTES = 64 << 20;

    private final Jobs jobs;
    private final RDD<Block> blocks;
    private final List<Census> parts;
    private final Census census;
    private final List<Attribute> columns;

    /** @param parts one for each partition */
    Settled(Jobs jobs, RDD<Block> blocks, List<Census> parts, List<Attribute> columns) {
        this.jobs = jobs;
        this.blocks = blocks;
        this.parts = parts;
        this.columns = columns;
        this.census = parts.stream().reduce(new Census(typesOf(columns)), Census::plus);
    }

    static DataType[] typesOf(List<Attribute> columns) {
        return columns.stream().map(Attribute::dataType).toArray(DataType[]::new);
    }

    public long added() {
        return census.added;
    }

    public long removed() {
        return census.removed;
    }

    public long size() {
        return added() + removed();
    }

    /** A plan that knows its size, so Spark broadcasts it if that is small. */
    public Delta delta() {
        List<Attribute> signed = new ArrayList<>(columns);
        signed.add(Terms.column("added", DataTypes.BooleanType, false));
        long bytes = Math.max(1, census.heapBytes / 2 + size() * Long.BYTES);
        return new Delta(
                new LogicalRDD(
                        Scala.seq(signed),
                        signedRows(),
                        new UnknownPartitioning(0),
                        Scala.seq(List.of()),
                        false,
                        Option.empty(),
                        (org.apache.spark.sql.classic.SparkSession) jobs.session(),
                        Option.apply(new Statistics(
                                BigInt.apply(bytes), Option.empty(), AttributeMap$.MODULE$.empty(), false)),
                        Option.empty()),
                removed() == 0);
    }

    /** Fetches one partition at a time. */
    public void applyTo(RowEdit edit) {
        for (int part = 0; part < parts.size(); part++) {
            if (parts.get(part).blocks > 0) {
                jobs.fetch(blocks, part).forEach(block -> apply(block, edit));
            }
        }
    }

    List<Attribute> columns() {
        return columns;
    }

    /** The same rows under columns that no plan has yet. */
    Settled anew() {
        return new Settled(
                jobs,
                blocks,
                parts,
                columns.stream().map(Attribute::newInstance).toList());
    }

    Census census() {
        return census;
    }

    long largestPart() {
        return parts.stream().mapToLong(part -> part.heapBytes).max().orElse(0);
    }

    boolean isSmall() {
        return census.heapBytes <= SMALL_HEAP_BYTES;
    }

    RDD<InternalRow> signedRows() {
        return blocks.flatMap(new Unpacker(columns.size()), ClassTag.apply(InternalRow.class));
    }

    /** The place of an expression that is just one of the columns. */
    OptionalInt placeOf(Expression value) {
        return IntStream.range(0, columns.size())
                .filter(index -> columns.get(index).semanticEquals(value))
                .findFirst();
    }

    boolean mayBeNull(Expression value) {
        OptionalInt place = placeOf(value);
        if (place.isPresent()) {
            return census.hasNull(place.getAsInt());
        }
        if (value instanceof Cast cast
                && Cast.canUpCast(cast.child().dataType(), cast.dataType())
                && !Cast.forceNullable(cast.child().dataType(), cast.dataType())) {
            return mayBeNull(cast.child());
        }
        return value.nullable();
    }

    private void apply(Block block, RowEdit edit) {
        for (Block.Reader reader = block.reader(columns.size()); reader.advance(); ) {
            for (long copy = 0; copy < Math.abs(reader.count); copy++) {
                if (reader.count > 0) {
                    edit.add(reader.row);
                } else {
                    edit.remove(reader.row);
                }
            }
        }
    }
}
