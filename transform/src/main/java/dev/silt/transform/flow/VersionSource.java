package dev.silt.transform.flow;

import dev.silt.core.error.UserError;
import dev.silt.core.expression.Scala;
import dev.silt.transform.read.Input;
import dev.silt.transform.read.Scans;
import dev.silt.transform.session.Jobs;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.streaming.Unassigned$;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.streaming.Offset;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.execution.streaming.runtime.LongOffset;
import org.apache.spark.sql.execution.streaming.runtime.StreamingExecutionRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** One streamed table to Structured Streaming. An offset is a version, and the first batch is the table at one. */
final class VersionSource implements Source {
    private final SparkSession session;
    private final Flow flow;
    private final Gate gate;
    private Input input;
    private boolean replays;
    private Bookmark.@Nullable Position reading;

    /** @param replays whether Spark will run the batch that the flow last committed */
    VersionSource(SparkSession session, Flow flow, Input input, Gate gate, boolean replays) {
        this.session = session;
        this.flow = flow;
        this.input = input;
        this.gate = gate;
        this.replays = replays;
    }

    String key() {
        return input.key();
    }

    LogicalPlan relation() {
        return new StreamingExecutionRelation(
                this,
                Scala.<Attribute>seq(
                        Scala.stream(DataTypeUtils.toAttributes(schema())).toList()),
                Option.empty(),
                Unassigned$.MODULE$,
                (org.apache.spark.sql.classic.SparkSession) session);
    }

    /** What the batch that is running reads of this table. */
    Bookmark.Position takePosition() {
        Bookmark.Position position = reading;
        reading = null;
        replays = false;
        if (position != null) {
            return position;
        }
        long version = flow.last().orElseThrow().bookmark().positionOf(input).version();
        return Bookmark.Position.of(input, version, version);
    }

    @Override
    public StructType schema() {
        return input.schema();
    }

    @Override
    public Option<Offset> getOffset() {
        input = Input.of(input.read(), gate.pass(this));
        long read = flow.last()
                .map(last -> last.bookmark().positionOf(input).version())
                .orElse(-1L);
        return Option.apply(new LongOffset(Math.max(read, input.version())));
    }

    @Override
    public Dataset<Row> getBatch(Option<Offset> start, Offset end) {
        long version = Long.parseLong(end.json());
        Scans scans = new Scans(session, input, true);
        Lull last = flow.last().orElse(null);
        long after = -1;
        if (last != null) {
            Bookmark.Position committed = last.bookmark().positionOf(input);
            if (version == committed.version() && !replays) {
                // On starting, Spark asks for its last batch and discards it.
                return Jobs.dataset(session, scans.between(version, version));
            }
            after = version == committed.version() ? committed.after() : Math.min(last.seen(input), version);
        }
        reading = Bookmark.Position.of(input, after, version);
        return Jobs.dataset(session, after < 0 ? scans.whole(at(version)) : scans.between(after, version));
    }

    @Override
    public void stop() {
        // It holds nothing.
    }

    @Override
    public String toString() {
        return input.key();
    }

    private Input at(long version) {
        return input.at(version)
                .orElseThrow(() -> new UserError(
                        "The log of %s no longer has version %d, from which this flow must rebuild its state"
                                .formatted(input.name(), version),
                        "To start over, " + SparkFailures.REBUILD));
    }
}
