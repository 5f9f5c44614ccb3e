package dev.silt.apply.route;

import dev.silt.apply.layout.Definition;
import dev.silt.apply.layout.Evolution;
import dev.silt.core.change.Route;
import dev.silt.core.change.Splitter;
import dev.silt.core.expression.FunctionDefinition;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.Table;
import dev.silt.table.log.Snapshot;
import dev.silt.table.storage.TableFolder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How the changes of a table are split among its writers.
 *
 * @param keepsMessages whether a change may go to quarantine, and so takes its message along
 */
public record Routing(Table table, TableFolder folder, boolean keepsMessages) {

    /** A seed has been read by then. */
    public List<ApplyChanges> flows() {
        return table.flows().stream()
                .filter(flow -> flow.mode() != ApplyChanges.Mode.SEED)
                .toList();
    }

    /** Replicas may share a route only if they agree on this. */
    public String digest() {
        List<@Nullable Object> settings = new ArrayList<>(Arrays.asList(
                keepsMessages, table.partitionBy(), table.history().scdType(), table.schema()));
        table.functions()
                .forEach(function -> settings.add(
                        function instanceof FunctionDefinition.Sql sql
                                ? List.of(sql.name(), sql.parameters(), new TreeMap<>(sql.defaults()), sql.body())
                                : function.name()));
        for (ApplyChanges flow : flows()) {
            KafkaSource source = flow.topics();
            settings.addAll(Arrays.asList(
                    flow.name(),
                    flow.keys(),
                    flow.sequenceBy(),
                    flow.truncateWhen(),
                    new TreeMap<>(flow.select()),
                    new TreeMap<>(flow.renamedColumns()),
                    source.topics(),
                    source.topicPattern(),
                    source.format(),
                    source.schema(),
                    source.tables(),
                    source.table()));
        }
        return UUID.nameUUIDFromBytes(settings.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    /** Its inference carries on from the columns that the table has now. */
    public Splitter splitter(ApplyChanges flow, Route route, Snapshot now, Splitter.Outlet outlet) {
        Definition stored = now.domain(Definition.DOMAIN, Definition.class).orElseThrow();
        return new KeySplitter(
                this, flow, route.startsOf(flow.name()), new Evolution(table, stored, now.schema()), outlet);
    }
}
