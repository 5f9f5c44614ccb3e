package dev.silt.bench.faults;

import com.google.common.io.Closer;
import dev.silt.bench.faults.check.Checker;
import dev.silt.bench.faults.check.Folder;
import dev.silt.bench.faults.check.Shape;
import dev.silt.bench.measure.Progress;
import dev.silt.core.storage.StoragePath;
import dev.silt.table.storage.Minio;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.admin.Admin;

/** The servers, sources, tables and replicas of one campaign. All are on loopback. */
final class Site implements AutoCloseable {
    final Setup setup;
    final StorageProxy proxy;
    final StoragePath storage;
    final Broker broker;
    final Admin admin;
    final DatabaseSource database;
    final Installation silt;
    final List<Target> tables = new ArrayList<>();
    final List<Replica> replicas = new CopyOnWriteArrayList<>();
    final List<String> problems = new CopyOnWriteArrayList<>();

    /** Held while the broker is down, and while a topic is changed, so that the change's outcome is known. */
    final Object brokerLock = new Object();

    /** Held through a fault of a process, and while the user has the replicas down. Whoever waits is next. */
    final Lock replicaLock = new ReentrantLock(true);

    private final Closer closer;
    private final AtomicInteger started = new AtomicInteger();

    private Site(Setup setup, Closer closer) throws Exception {
        this.setup = setup;
        this.closer = closer;
        var random = new Random(setup.seed());
        proxy = new StorageProxy(Minio.shared().endpoint, setup.breaksFencing());
        closer.register(proxy::close);
        storage = Minio.shared().newBucketBehind(proxy.endpoint());
        broker = new Broker(setup.directory());
        closer.register(broker::close);
        admin = Admin.create(Map.of("bootstrap.servers", broker.address()));
        closer.register(() -> admin.close(Duration.ZERO));
        database = new DatabaseSource(random.nextLong());
        silt = new Installation(setup, storage, broker.address(), database.database());
        add(DatabaseSource.TABLE, Shape.CAPTURED, database, 1);
        for (Shape shape : List.of(Shape.LATEST, Shape.HISTORY, Shape.JOURNAL)) {
            String name = shape.name().toLowerCase(Locale.ROOT);
            var topic = new TopicSource(admin, broker.address(), name, shape == Shape.LATEST, random.nextLong());
            add(name, shape, topic, shape == Shape.JOURNAL ? 1 : setup.writers());
        }
        closer.register(() -> replicas.forEach(Replica::close));
    }

    static Site open(Setup setup) throws Exception {
        Closer closer = Closer.create();
        try {
            return new Site(setup, closer);
        } catch (Exception failure) {
            closer.close();
            throw failure;
        }
    }

    void addReplica() throws IOException {
        replicas.add(silt.replica("replica-" + started.incrementAndGet()));
    }

    void report(String problem) {
        Progress.say("PROBLEM: %s", problem);
        problems.add(problem);
    }

    /** Waits until each table has a change that is made after this call, but for one that another fault holds. */
    void awaitHealing(String after) throws Exception {
        for (var table : tables.stream()
                .map(target -> Map.entry(target, target.movesOn()))
                .toList()) {
            Patience.require(
                    table.getKey().name + " to move on after " + after,
                    () -> table.getKey().isClaimed || table.getValue().getAsBoolean());
        }
    }

    private void add(String name, Shape shape, Source source, int writers) {
        closer.register(source::close);
        Folder folder = proxy.folder(storage.name(), name);
        tables.add(new Target(name, source, new Checker(name, shape, source.sent(), writers, folder, this::report)));
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
