package dev.silt.spec.query;

import static dev.silt.core.expression.Scala.seq;
import static dev.silt.core.expression.Trees.alias;

import dev.silt.core.change.SourceMetadata;
import dev.silt.spec.model.FileSource;
import dev.silt.spec.model.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.analysis.UnresolvedStarExceptOrReplace;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Turns a relation's {@code __metadata} into a {@code _metadata} that a query can name, and that {@code *} leaves out. */
final class HiddenMetadata {
    private HiddenMetadata() {}

    /**
     * @param words those of the query
     * @param dress adds the relation's alias, below which Spark would not look for a hidden column
     */
    static LogicalPlan of(
            LogicalPlan relation, @Nullable Source source, Set<String> words, UnaryOperator<LogicalPlan> dress) {
        if (!relation.resolved()) {
            return dress.apply(relation);
        }
        List<Attribute> stored = CollectionConverters.asJava(relation.output());
        List<NamedExpression> columns = new ArrayList<>(stored);
        Attribute rescued = named(FileSource.RESCUED_DATA, stored);
        String rescuedName =
                source instanceof FileSource files ? files.options().get(FileCalls.RESCUED_NAME) : null;
        if (rescued != null && rescuedName != null) {
            columns.set(columns.indexOf(rescued), alias(rescued, rescuedName));
        }
        Attribute metadata = named(SourceMetadata.STORED_NAME, stored);
        if (metadata == null) {
            return dress.apply(relation);
        }
        columns.remove(metadata);
        if (!words.contains(SourceMetadata.NAME) || named(SourceMetadata.NAME, stored) != null) {
            return dress.apply(new Project(seq(columns), relation));
        }
        Expression value = source instanceof FileSource files ? FileFields.addTo(metadata, files, words) : metadata;
        Alias hidden = alias(value, SourceMetadata.NAME);
        columns.add(hidden);
        LogicalPlan dressed = dress.apply(new Project(seq(columns), relation));
        NamedExpression others = new UnresolvedStarExceptOrReplace(
                Option.empty(), seq(List.of(seq(List.of(SourceMetadata.NAME)))), Option.empty());
        Project visible = new Project(seq(List.of(others)), dressed);
        visible.setTagValue(
                Project.hiddenOutputTag(), seq(List.of(hidden.toAttribute().withQualifier(qualifierOf(dressed)))));
        return visible;
    }

    private static Seq<String> qualifierOf(LogicalPlan dressed) {
        if (dressed instanceof SubqueryAlias alias) {
            List<String> parts = new ArrayList<>(
                    CollectionConverters.asJava(alias.identifier().qualifier()));
            parts.add(alias.alias());
            return seq(parts);
        }
        return dressed instanceof Project
                ? seq(List.of())
                : qualifierOf(dressed.children().head());
    }

    private static @Nullable Attribute named(String name, List<Attribute> columns) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }
}
