package dev.silt.bench.faults;

import dev.silt.bench.measure.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The user: reads the replicas' logs, and follows the remedy of each table that stops. */
final class Operator {
    /** A capture replica names a table by its source and schema too. */
    private static final Pattern STOP = Pattern.compile("\\S+Z (?:\\w+\\.)*([\\w*]+) failed: (.*)");

    private static final int REFUSED_TO_START = 2;

    private record Stop(Replica replica, String table, String error) {}

    private final Site site;
    private final List<Stop> stops = new ArrayList<>();
    private volatile boolean isBusy;

    Operator(Site site) {
        this.site = site;
    }

    boolean isBusy() {
        return isBusy;
    }

    /** Starts the replicas that have ended. One that cannot read storage as it starts is meant to end. */
    void supervise() throws IOException {
        for (Replica replica : site.replicas) {
            replica.reviveIfEnded().ifPresent(status -> {
                if (status == REFUSED_TO_START) {
                    Progress.say("%s could not start, and is started again", replica.name);
                } else {
                    site.report(replica.name + " ended by itself, with status " + status);
                }
            });
        }
    }

    void attend() throws Exception {
        readLogs();
        while (!stops.isEmpty()) {
            isBusy = true;
            attend(stops.remove(0));
        }
        isBusy = false;
    }

    private void attend(Stop stop) throws Exception {
        Progress.say("%s: %s stopped: %s", stop.replica().name, stop.table(), stop.error());
        Remedy remedy = Remedy.namedIn(stop.error()).orElse(null);
        Target table = site.tables.stream()
                .filter(known -> known.name.equals(stop.table()))
                .findFirst()
                .orElse(null);
        if (remedy == Remedy.ONE_PROCESS && !site.setup.hasRoles()) {
            // A process that has woken, or a command, opened the table anew.
            stops.removeIf(other -> other.replica().equals(stop.replica()));
            if (site.replicas.contains(stop.replica())) {
                stop.replica().restart(false);
            }
        } else if (remedy == null || table == null || remedy != table.expected) {
            site.report("%s stopped for no fault that should stop it: %s".formatted(stop.table(), stop.error()));
            stop.replica().restart(false);
        } else {
            table.wasRemedied = true;
            follow(remedy, table);
        }
    }

    private void follow(Remedy remedy, Target table) throws Exception {
        if (table.source instanceof TopicSource topic && remedy == Remedy.REBUILD) {
            topic.sendRowsAgain();
            if (site.setup.hasRoles()) {
                rebuildWithoutReplicas(table);
            } else {
                rebuild(table);
            }
        }
        if (remedy == Remedy.RESYNC) {
            site.silt.type("resync", "--tables", table.name);
        } else {
            site.silt.type("resume", table.name);
        }
        // Other writers, and replicas that started meanwhile, have told of the same stop.
        readLogs();
        stops.removeIf(stop -> stop.table().equals(table.name));
    }

    private void rebuild(Target table) throws Exception {
        site.silt.type("run", "--once", "--refresh", table.name, "--full-refresh", table.name, "--force");
    }

    /** A full refresh is refused beside replicas that have roles. */
    private void rebuildWithoutReplicas(Target table) throws Exception {
        site.replicaLock.lock();
        try {
            for (Replica replica : site.replicas) {
                replica.stop();
            }
            rebuild(table);
            for (Replica replica : site.replicas) {
                replica.restart(false);
            }
        } finally {
            site.replicaLock.unlock();
        }
    }

    private void readLogs() throws IOException {
        for (Replica replica : site.replicas) {
            for (String line : replica.news()) {
                Matcher stop = STOP.matcher(line);
                if (stop.matches()) {
                    stops.add(new Stop(replica, stop.group(1), stop.group(2)));
                }
            }
        }
    }
}
