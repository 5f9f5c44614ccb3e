package dev.silt.spec.query;

import dev.silt.core.expression.FunctionDefinition;
import dev.silt.core.expression.Functions;
import dev.silt.core.expression.Plans;
import dev.silt.core.expression.RowQuery;
import dev.silt.core.expression.Scala;
import dev.silt.spec.model.FileSource;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.Location;
import dev.silt.spec.model.Query;
import dev.silt.spec.model.Read;
import dev.silt.spec.model.Source;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A query's text, and what each reference in it stands for. Every query of a pipeline is one, until it is lowered. */
public final class BoundQuery implements Query {
    private final String sql;
    private final Location location;
    private final QueryText text;
    private final List<FunctionDefinition> functions;
    private final List<Mention> mentions;
    private final @Nullable Source directSource;

    BoundQuery(
            String sql,
            Location location,
            QueryText text,
            List<FunctionDefinition> functions,
            List<Mention> mentions,
            @Nullable Source directSource) {
        this.sql = sql;
        this.location = location;
        this.text = text;
        this.functions = functions;
        this.mentions = List.copyOf(mentions);
        this.directSource = directSource;
    }

    public static BoundQuery of(Query query) {
        return (BoundQuery) query;
    }

    /** Those in its own text. */
    public List<Mention> mentions() {
        return mentions;
    }

    /** Those of sources and tables, in its own text and in that of its views. */
    public Stream<Mention> mentionsThroughViews() {
        return mentions.stream()
                .flatMap(mention -> mention.view() == null
                        ? Stream.of(mention)
                        : mention.view().mentionsThroughViews());
    }

    public BoundQuery withMentions(UnaryOperator<Mention> change) {
        return new BoundQuery(
                sql, location, text, functions, mentions.stream().map(change).toList(), null);
    }

    /** The same query with its {@link #directSource}, if it can do without Spark. */
    public Optional<BoundQuery> withoutSpark() {
        List<Read> inputs = mentionsThroughViews().map(Mention::read).limit(2).toList();
        Source source = inputs.size() == 1 && isStreaming() ? inputs.get(0).source() : null;
        return (source instanceof KafkaSource || source instanceof FileSource)
                        && RowQuery.isRowWise(plan(read -> Plans.relation(new StructType(), false)))
                ? Optional.of(new BoundQuery(sql, location, text, functions, mentions, source))
                : Optional.empty();
    }

    @Override
    public String sql() {
        return sql;
    }

    @Override
    public Location location() {
        return location;
    }

    @Override
    public String fingerprint() {
        return Fingerprints.of(text, mentions, functions);
    }

    @Override
    public List<Read> reads() {
        return mentionsThroughViews().map(Mention::read).distinct().toList();
    }

    @Override
    public Optional<Source> directSource() {
        return Optional.ofNullable(directSource);
    }

    @Override
    public LogicalPlan plan(Function<Read, LogicalPlan> relations) {
        List<LogicalPlan> inputs = new ArrayList<>();
        LogicalPlan plan = planOver(read -> {
            LogicalPlan relation = relations.apply(read);
            inputs.add(relation);
            return relation;
        });
        if (inputs.stream().filter(RescuedColumns::areIn).count() < 2
                || !inputs.stream().allMatch(LogicalPlan::resolved)) {
            return plan;
        }
        Iterator<LogicalPlan> inOrder = inputs.iterator();
        return RescuedColumns.numbered(plan, planOver(read -> {
            LogicalPlan input = inOrder.next();
            return Plans.relation(input.schema(), input.isStreaming());
        }));
    }

    /** Parses anew each time, because analysis leaves marks on a tree and flows run side by side. */
    private LogicalPlan planOver(Function<Read, LogicalPlan> relations) {
        Iterator<Mention> inOrder = mentions.iterator();
        LogicalPlan bound = References.replace(QueryParser.parse(text), (reference, node, dress) -> {
            Mention mention = inOrder.next();
            UnaryOperator<LogicalPlan> named = plan -> dress.apply(underItsName(reference, plan));
            return mention.view() == null
                    ? HiddenMetadata.of(relations.apply(mention.read()), mention.written(), text.words(), named)
                    : named.apply(mention.view().plan(relations));
        });
        return Functions.of(functions).expand(bound);
    }

    @Override
    public String toString() {
        return sql;
    }

    /** Lets both {@code orders.id} and {@code LIVE.orders.id} name a column. */
    private static LogicalPlan underItsName(Reference reference, LogicalPlan plan) {
        if (!(reference instanceof Reference.Named named)) {
            return plan;
        }
        String name = named.parts().get(named.parts().size() - 1);
        return new SubqueryAlias(new AliasIdentifier(name, Scala.seq(List.of("LIVE"))), plan);
    }
}
