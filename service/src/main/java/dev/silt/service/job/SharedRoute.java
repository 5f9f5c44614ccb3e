package dev.silt.service.job;

import dev.silt.apply.Applier;
import dev.silt.apply.route.Routing;
import dev.silt.apply.store.Sharing;
import dev.silt.apply.write.Founding;
import dev.silt.apply.write.OpenMode;
import dev.silt.core.change.Cursor;
import dev.silt.ingest.kafka.KeyRouter;
import dev.silt.ingest.kafka.RoutedFlow;
import dev.silt.ingest.kafka.Routes;
import dev.silt.service.kafka.KafkaLane;
import dev.silt.service.kafka.Routings;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.StartFrom;
import dev.silt.table.log.Snapshot;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins the sharing of one table, and knows the names of its routes. */
final class SharedRoute {
    private static final Logger LOG = LoggerFactory.getLogger(SharedRoute.class);

    private final Routing routing;
    private final Applier applier;
    private final Routes routes;
    private final BiFunction<ApplyChanges, List<Cursor>, StartFrom> start;
    private final String stem;

    SharedRoute(
            Routing routing,
            Applier applier,
            KafkaLane kafka,
            BiFunction<ApplyChanges, List<Cursor>, StartFrom> start) {
        this.routing = routing;
        this.applier = applier;
        this.start = start;
        routes = kafka.reader().routes();
        stem = Routings.prefixOf(kafka.cluster().topicPrefix(), routing.table().name())
                + "%08x.".formatted(routing.folder().resolve("").toString().hashCode());
    }

    Routing routing() {
        return routing;
    }

    Routes routes() {
        return routes;
    }

    /** Fences all of the table's writers, and lays a new route from the cursors of the slowest. */
    Sharing begin(OpenMode mode) {
        try (Founding founding = applier.found(routing.table(), mode)) {
            Map<String, List<Cursor>> starts = new TreeMap<>();
            for (ApplyChanges flow : routing.flows()) {
                starts.put(flow.name(), startsOf(flow, founding.cursorsOf(flow.name())));
            }
            // An epoch comes again when a table's folder is put back from a copy.
            String topic = "%s%d-%08x"
                    .formatted(
                            stem,
                            founding.snapshot().epoch(),
                            ThreadLocalRandom.current().nextInt());
            return founding.share(
                    routing.digest(), routes.lay(topic, routing.table().writers(), starts));
        }
    }

    List<Cursor> startsOf(ApplyChanges flow, List<Cursor> committed) {
        return routes.startsOf(flow.topics(), start.apply(flow, committed), committed);
    }

    /** Whether this process would have begun it so. */
    boolean agreesWith(Sharing sharing) {
        return sharing.writers() == routing.table().writers()
                && sharing.settings().equals(routing.digest());
    }

    boolean isCurrent(Sharing sharing) {
        return routes.isCurrent(
                sharing.route(),
                routing.flows().stream().collect(Collectors.toMap(ApplyChanges::name, ApplyChanges::topics)));
    }

    KeyRouter startRouter(Sharing sharing, Supplier<Snapshot> table, Path stateDir) {
        return routes.start(
                sharing.route(),
                routing.flows().stream()
                        .map(flow -> new RoutedFlow(
                                flow.name(),
                                flow.topics(),
                                outlet -> routing.splitter(flow, sharing.route(), table.get(), outlet)))
                        .toList(),
                stateDir.resolve("routes").resolve(stem));
    }

    /** A route of a later epoch is about to replace this one. */
    void sweepBefore(Sharing sharing) {
        Pattern names = Pattern.compile(Pattern.quote(stem) + "(\\d{1,18})-.*");
        routes.sweep(name -> {
            Matcher route = names.matcher(name);
            return route.matches() && Long.parseLong(route.group(1)) < sharing.epoch();
        });
    }

    /** Empty while Kafka does not answer. */
    <T> Optional<T> ask(Supplier<T> question) {
        try {
            return Optional.of(question.get());
        } catch (RetriableException outage) {
            LOG.warn(
                    "Kafka does not answer for table {}. Silt keeps trying.",
                    routing.table().name());
            return Optional.empty();
        }
    }
}
