package dev.silt.service.erase;

import dev.silt.apply.Applier;
import dev.silt.apply.TableApplier;
import dev.silt.apply.control.Erasures;
import dev.silt.apply.store.OutsideCommits;
import dev.silt.apply.write.OpenMode;
import dev.silt.core.error.UserError;
import dev.silt.service.Failures;
import dev.silt.service.control.Orders;
import dev.silt.service.logs.Console;
import dev.silt.service.plan.StoredProgress;
import dev.silt.service.status.NoticeBoard;
import dev.silt.spec.graph.Graph;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Table;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code silt erase}: finds the keys while the table is held, stores their digests, and only then touches files. */
public final class Erase implements AutoCloseable {
    /** A run on another machine looks for orders each second, and a lone one cannot say that it has let go. */
    private static final Duration NOTICE = Duration.ofSeconds(3);

    private static final int KEYS_SHOWN = 10;

    private final Pipeline pipeline;
    private final Console console;
    private final Relatives relatives;
    private final Target target;
    private final Erasures erasures;
    private final Orders orders;
    private final BrokerTopics topics;

    public Erase(Pipeline pipeline, Console console, String table) {
        Graph graph = Graph.of(pipeline, new StoredProgress(pipeline.storage())::isOnSpark);
        this.pipeline = pipeline;
        this.console = console;
        this.target = Target.named(table, pipeline, graph);
        this.relatives = new Relatives(pipeline, graph);
        this.erasures = new Erasures(Orders.folderOf(pipeline), target.table().name());
        this.orders = new Orders(pipeline);
        this.topics = new BrokerTopics(pipeline, console, target, relatives.all());
    }

    public void preview(@Nullable String condition) {
        check(condition);
        Search.Found found = search(Erasures.newSalt()).run(condition);
        requireRefreshed(found);
        console.out().println(target.name() + ": would erase " + summary(found) + ".");
        listKeys(found, KEYS_SHOWN);
        listCopies(condition, found);
    }

    @SuppressWarnings("try") // The lease only has to be held.
    public void execute(@Nullable String condition) {
        check(condition);
        Set<String> held = relatives.ownersAround(target);
        Search.Found found;
        try (Orders.Lease unused = orders.hold(held);
                Applier applier = new Applier(pipeline.storage(), pipeline.stateDir(), Clock.systemUTC())) {
            giveNotice();
            awaitLeftAlone(held);
            Completion completion = new Completion(pipeline, applier);
            completion.resume(target.table(), target.owner());
            rememberOutsideDeletes(applier);
            console.progress("Searching every file of " + target.name());
            found = search(erasures.salt()).run(condition);
            requireRefreshed(found);
            if (found.isEmpty() && !target.isView()) {
                completion.withholdErrors(target.owner(), false);
                console.out()
                        .println(target.name() + ": no row matches, in any version, so no further key is blocked.");
            } else {
                // A run may have been about to open the table when the hold came.
                awaitLeftAlone(held);
                int number = erasures.add(found.erasure());
                console.progress("Rewriting the files of " + target.name());
                completion.run(target.table(), target.owner(), false);
                report(number, found);
            }
            topics.deleteRouted(target.table())
                    .forEach(topic -> console.out().println("Deleted the routed topic " + topic));
        }
        int messages = topics.purge();
        if (messages > 0) {
            console.out().println("The embedded broker has let go of " + count(messages, "message") + ".");
        }
        listCopies(condition, found);
        // Nothing else will tell which keys these were.
        if (!found.keys().isEmpty() && !found.erasure().columns().containsAll(found.named())) {
            console.out()
                    .println(
                            "The condition misses the rows of these keys that have other values. Go by key where you can:");
            listKeys(found, found.keys().size());
        }
    }

    public void lift(int number) {
        if (erasures.pending().contains(number)) {
            throw new UserError(
                    "Erasure " + number + " of " + target.name() + " is not complete",
                    "Run the pipeline or the same 'silt erase' again, and then lift it.");
        }
        if (!erasures.numbers().contains(number)) {
            throw new UserError(target.name() + " has no erasure " + number, "It has " + erasures.numbers() + ".");
        }
        erasures.remove(number);
        orders.reopen(target.owner());
        console.out()
                .println(target.name() + " takes the keys of erasure " + number
                        + " again. A replay or a full refresh brings back what its sources still hold of them.");
    }

    @Override
    public void close() {
        topics.close();
    }

    private Search search(String salt) {
        return new Search(target, pipeline.storage(), topics, salt);
    }

    private void check(@Nullable String condition) {
        if (target.isView() && target.isQuarantine()) {
            throw new UserError(
                    target.name() + " belongs to a materialized view",
                    "Erase from " + target.table().name() + ", which covers it.");
        }
        if (condition != null) {
            search(Erasures.newSalt()).check(condition);
        } else if (!target.isView()) {
            throw new UserError(
                    "Which keys of " + target.name() + " are to go?", "Add --where, as in --where \"id = 7\".");
        }
    }

    private void giveNotice() {
        NoticeBoard board = new NoticeBoard(pipeline);
        if (board.hasReplicas() || board.read(target.owner()).isEmpty()) {
            try {
                Thread.sleep(NOTICE.toMillis());
            } catch (InterruptedException interruption) {
                throw Failures.interrupted(interruption);
            }
        }
    }

    private void awaitLeftAlone(Set<String> held) {
        if (!new NoticeBoard(pipeline).awaitLeftAlone(held)) {
            throw new UserError(
                    "The running pipeline has not let go of " + String.join(", ", held),
                    "Nothing was erased. Try again, or stop the run first.");
        }
    }

    /** The writer tells what others have deleted or altered from earlier versions, which are about to go. */
    private void rememberOutsideDeletes(Applier applier) {
        Table table = target.table();
        OutsideCommits outside =
                OutsideCommits.in(applier.folder(table.name()), table.name()).orElse(null);
        if (outside == null || target.isView()) {
            return;
        }
        outside.requireNoUpheaval();
        if (table.kind() == Table.Kind.APPLY_CHANGES && !outside.isEmpty()) {
            TableApplier writer = applier.open(table, OpenMode.CONTINUE, report -> {});
            writer.interrupt();
            writer.stopped().join();
        }
    }

    private void requireRefreshed(Search.Found found) {
        if (target.isView() && found.shownRows() > 0) {
            throw new UserError(
                    "%s equals its query, which still gave %s that match"
                            .formatted(target.name(), count(found.shownRows(), "row")),
                    "Erase them from its inputs, let it refresh, and try again. To refresh it now: "
                            + console.command("run", "--once", "--refresh", target.owner()));
        }
    }

    private void report(int number, Search.Found found) {
        console.out().println(target.name() + ": erased " + summary(found) + ".");
        if (!target.isView()) {
            String blocked = found.keys().isEmpty()
                    ? "these records"
                    : "these values of " + String.join(", ", found.erasure().columns());
            console.out()
                    .println("It drops whatever comes with " + blocked + " from now on. To let them in again: "
                            + console.command("erase", target.name(), "--lift", Integer.toString(number)));
        }
    }

    private String summary(Search.Found found) {
        String records = count(found.erasure().records().size(), "quarantined record");
        if (target.isView()) {
            return "its old versions and its helper tables";
        }
        return target.isQuarantine()
                ? records
                : count(found.keys().size(), "key") + ", with " + count(found.shownRows(), "row") + " in the table and "
                        + records;
    }

    static String count(long count, String thing) {
        return count + " " + thing + (count == 1 ? "" : "s");
    }

    private void listKeys(Search.Found found, int most) {
        found.keys().stream()
                .limit(most)
                .forEach(key -> console.out().println("  " + found.erasure().columns() + " = " + key));
    }

    private void listCopies(@Nullable String condition, Search.Found found) {
        console.out().println();
        console.out()
                .println(
                        "Copies may remain here. Check each condition with --dry-run, since a column may mean something else there.");
        new Copies(pipeline, relatives, topics, console, condition, found)
                .of(target)
                .forEach(console.out()::println);
    }
}
