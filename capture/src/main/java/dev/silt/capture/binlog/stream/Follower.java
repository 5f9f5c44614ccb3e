package dev.silt.capture.binlog.stream;

import static java.util.Objects.requireNonNull;

import com.github.shyiko.mysql.binlog.event.DeleteRowsEventData;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.MariadbGtidEventData;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.RotateEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.UpdateRowsEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import dev.silt.capture.binlog.server.Position;
import dev.silt.capture.binlog.server.TableEntry;
import dev.silt.capture.binlog.sql.LoggedStatement;
import dev.silt.core.change.TableName;
import java.io.IOException;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sees each event of the log before Debezium does. It tracks transactions and definitions, and passes on the rows that
 * can be read truly. Where the log changes a table in any other way, it names the table for a new snapshot.
 */
final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);

    /** The connector around it. */
    interface Outlet {
        LoggedStatement read(QueryEventData query);

        /** Up to the current transaction, and with it. */
        @Nullable
        String gtids();

        void send(Rewrites rewrites) throws InterruptedException;

        void truncate(TableName table, EventHeaderV4 event) throws InterruptedException;

        void saveDefinitions(Map<String, Object> from);
    }

    private final Place place;
    private final Predicate<TableName> chosen;
    private final KnownTables known;
    private final Definer definer;
    private final Outlet outlet;
    private final Map<Long, TableName> readable = new HashMap<>();
    private final Set<TableName> written = new HashSet<>();
    private final Set<TableName> rewritten = new HashSet<>();
    private final Map<String, Rewrites> prepared = new HashMap<>();
    private boolean surveyed;
    private boolean awaitsCommit;
    private boolean unpacking;

    Follower(Place place, Predicate<TableName> chosen, KnownTables known, Definer definer, Outlet outlet) {
        this.place = place;
        this.chosen = chosen;
        this.known = known;
        this.definer = definer;
        this.outlet = outlet;
    }

    void take(Event event, Runnable debezium) throws SQLException, IOException, InterruptedException {
        EventHeaderV4 header = event.getHeader();
        EventData data = EventDeserializer.EventDataWrapper.internal(event.getData());
        EventType type = header.getEventType();
        switch (type) {
            case ROTATE ->
                place.rotate(
                        ((RotateEventData) data).getBinlogFilename(), ((RotateEventData) data).getBinlogPosition());
            case GTID, GTID_TAGGED, ANONYMOUS_GTID, MARIADB_GTID -> begin(header, data);
            default -> {
                if (!unpacking && !(type == EventType.HEARTBEAT && place.isInTransaction())) {
                    place.pass(header);
                }
            }
        }
        if (data instanceof QueryEventData query) {
            takeStatement(query, header, debezium);
        } else if (data instanceof TableMapEventData map) {
            takeMap(map, debezium);
        } else if (EventType.isRowMutation(type)) {
            takeRows(data, debezium);
        } else {
            takeOther(type, debezium);
        }
    }

    private void begin(EventHeaderV4 header, @Nullable EventData data)
            throws SQLException, IOException, InterruptedException {
        place.begin(header, header.getEventType() != EventType.ANONYMOUS_GTID);
        survey();
        place.pass(header);
        awaitsCommit = data instanceof MariadbGtidEventData gtid
                && (gtid.getFlags() & MariadbGtidEventData.FL_STANDALONE) == 0;
    }

    /** Only now is the place known, if the stream was resumed by GTIDs. */
    private void survey() throws SQLException, IOException, InterruptedException {
        if (!surveyed) {
            surveyed = true;
            send(definer.survey(place.end()));
            outlet.saveDefinitions(place.offset());
        }
    }

    private void takeOther(EventType type, Runnable debezium) throws SQLException, IOException, InterruptedException {
        switch (type) {
            case XID, XA_PREPARE -> finish();
            case HEARTBEAT -> {
                survey();
                definer.idle();
            }
            case INCIDENT -> lose(known.names(), "the server noted an incident");
            case EXECUTE_LOAD_QUERY -> lose(known.names(), "a LOAD DATA was logged as a statement");
            case PARTIAL_UPDATE_ROWS_EVENT -> lose(written, "a JSON update was logged in part");
            case UNKNOWN -> takeUnknown();
            default -> {}
        }
        unpacking |= type == EventType.TRANSACTION_PAYLOAD;
        debezium.run();
        unpacking &= type != EventType.TRANSACTION_PAYLOAD;
    }

    /** MariaDB's log_bin_compress makes such events, of rows and of statements. */
    private void takeUnknown() throws SQLException, IOException, InterruptedException {
        if (place.isInTransaction()) {
            lose(awaitsCommit ? written : known.names(), "an event is compressed or of an unknown kind");
            if (!awaitsCommit) {
                definer.survey(place.end());
                finish();
            }
        }
    }

    private void takeMap(TableMapEventData map, Runnable debezium)
            throws SQLException, IOException, InterruptedException {
        TableName name = new TableName(map.getDatabase(), map.getTable());
        readable.remove(map.getTableId());
        if (!chosen.test(name)) {
            return;
        }
        written.add(name);
        if (!definer.fits(name, map)) {
            lose(Set.of(name), "its definition at that place is not known");
            definer.relearn(name, place.end());
        }
        if (definer.fits(name, map)) {
            readable.put(map.getTableId(), name);
            debezium.run();
        }
    }

    private void takeRows(@Nullable EventData data, Runnable debezium) throws InterruptedException {
        boolean whole = false;
        if (data instanceof WriteRowsEventData inserts) {
            whole = trim(inserts.getTableId(), inserts.getIncludedColumns(), inserts.getRows()::replaceAll);
        } else if (data instanceof DeleteRowsEventData deletes) {
            whole = trim(deletes.getTableId(), deletes.getIncludedColumns(), deletes.getRows()::replaceAll);
        } else if (data instanceof UpdateRowsEventData updates) {
            BitSet inBoth = (BitSet) updates.getIncludedColumns().clone();
            inBoth.and(updates.getIncludedColumnsBeforeUpdate());
            whole = trim(
                    updates.getTableId(),
                    inBoth,
                    cut -> updates.getRows()
                            .replaceAll(row -> Map.entry(cut.apply(row.getKey()), cut.apply(row.getValue()))));
        }
        if (whole) {
            debezium.run();
        }
    }

    /** Tells whether the rows are wanted and have every column, and cuts the server's hidden columns off. */
    private boolean trim(long tableId, BitSet included, Consumer<UnaryOperator<Serializable[]>> rows)
            throws InterruptedException {
        TableName name = readable.get(tableId);
        if (name == null) {
            return false;
        }
        int width = requireNonNull(known.get(name)).types().size();
        if (included.nextClearBit(0) < width) {
            lose(Set.of(name), "rows were logged without all their columns");
            return false;
        }
        if (included.length() > width) {
            rows.accept(row -> Arrays.copyOf(row, width));
        }
        return true;
    }

    private void takeStatement(QueryEventData query, EventHeaderV4 header, Runnable debezium)
            throws SQLException, IOException, InterruptedException {
        String sql = query.getSql();
        if (sql.equals("BEGIN") || sql.startsWith("XA START")) {
            awaitsCommit = true;
            debezium.run();
        } else if (sql.equals("COMMIT")) {
            awaitsCommit = false;
            debezium.run();
        } else if (sql.startsWith("XA ")) {
            takeXa(sql);
        } else if (sql.startsWith("ROLLBACK")) {
            lose(written, "logged rows were rolled back");
            awaitsCommit &= !sql.equals("ROLLBACK");
        } else if (!sql.startsWith("SAVEPOINT")) {
            LoggedStatement statement = outlet.read(query);
            send(definer.follow(statement, place.end()));
            lose(known.names().stream().filter(statement::mayWrite).toList(), "a change was logged as a statement");
            TableName truncated = statement.truncated().filter(chosen).orElse(null);
            if (truncated != null && known.schemaFor(TableEntry.idOf(truncated)) != null) {
                outlet.truncate(truncated, header);
            } else if (truncated != null) {
                send(Set.of(truncated));
            }
        }
        if (!awaitsCommit) {
            finish();
        }
    }

    /** The rows of an XA transaction are logged, and sent, when it is prepared. */
    private void takeXa(String sql) throws InterruptedException {
        String[] words = sql.split(" ", 3);
        if (words[1].equals("END")) {
            prepared.put(words[2], new Rewrites(Set.copyOf(written), Position.of(place.offset())));
            return;
        }
        Rewrites rows = prepared.remove(words[2]);
        if (rows == null) {
            lose(known.names(), "an XA transaction was prepared before the stream started");
        } else if (words[1].equals("ROLLBACK")) {
            lose(rows.tables(), "a prepared XA transaction was rolled back");
        } else {
            outlet.send(rows);
        }
    }

    private void lose(Collection<TableName> tables, String reason) throws InterruptedException {
        tables.stream()
                .filter(table -> !rewritten.contains(table))
                .forEach(table -> LOG.info("{} needs a new snapshot after {}: {}", table, place.end(), reason));
        send(tables);
    }

    /** Once a transaction is enough. */
    private void send(Collection<TableName> tables) throws InterruptedException {
        Set<TableName> fresh = tables.stream()
                .filter(table -> !place.isInTransaction() || rewritten.add(table))
                .collect(Collectors.toSet());
        if (!fresh.isEmpty()) {
            outlet.send(new Rewrites(fresh, null));
        }
    }

    /** Definitions are saved before any record has an offset that needs them. */
    private void finish() {
        Map<String, Object> after = place.after(outlet.gtids());
        outlet.saveDefinitions(after);
        place.finish(after);
        readable.clear();
        written.clear();
        rewritten.clear();
    }
}
