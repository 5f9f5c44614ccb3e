package dev.silt.ingest.format;

import static java.util.Objects.requireNonNull;

import dev.silt.core.change.BadRecord;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.ingest.order.FlowMemory.Owner;
import dev.silt.ingest.order.Hashes;
import dev.silt.ingest.order.PartitionMemory;
import dev.silt.ingest.order.TableNames;
import dev.silt.spec.model.KafkaSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes the messages of some of a source's tables. It sees no others, so its columns and keys are theirs alone. */
final class ChoosingDecoder implements RunDecoder {
    private final KafkaSource source;
    private final Router router;
    private final SourceDecoder chosen;
    private final Map<TableName, Boolean> verdicts = new HashMap<>();

    /** The names of the tables taken, as schemas and topics may spell them. */
    private final Set<String> adjustedNames = new HashSet<>();

    ChoosingDecoder(KafkaSource source, Router router, SourceDecoder chosen) {
        this.source = source;
        this.router = router;
        this.chosen = chosen;
        if (source.table() != null) {
            takes(source.table());
        }
    }

    @Override
    public boolean admit(Optional<RowShape> known) {
        return chosen.admit(known);
    }

    @Override
    public List<Decoded> decode(List<SourceRecord> run, Supplier<Stream<SourceRecord>> inHand) {
        Routed routed = router.route(run);
        BitSet taken = new BitSet();
        routed.changes.forEach((table, places) -> {
            if (takes(table)) {
                taken.or(places);
            }
        });
        if (taken.isEmpty() && routed.tombstones.isEmpty()) {
            return routed.passed;
        }
        List<Decoded> all = new ArrayList<>(routed.passed);
        Iterator<Decoded> decoded = chosen.decode(
                        taken.stream().mapToObj(run::get).toList(),
                        () -> inHand.get()
                                .filter(record -> takes(router.subjectOf(record).changed())))
                .iterator();
        taken.stream().forEach(index -> {
            TableName table = requireNonNull(routed.subjects.get(index).table());
            SourceRecord record = run.get(index);
            Decoded change = decoded.next();
            all.set(index, (sink, memory) -> {
                memory.enter(table, record);
                change.deliver(sink, memory);
            });
        });
        routed.tombstones.stream().forEach(index -> {
            TableName named = routed.subjects.get(index).table();
            SourceRecord record = run.get(index);
            all.set(index, (sink, memory) -> tombstone(record, named, memory).deliver(sink, memory));
        });
        return all;
    }

    private Decoded tombstone(SourceRecord record, @Nullable TableName named, PartitionMemory memory) {
        boolean followsOthers = memory.passTombstone(Hashes.ofKey(record));
        if (takes(named)) {
            return chosen.decode(record);
        }
        if (followsOthers || memory.wasJustDeleted(record)) {
            return Decoded.NOTICE;
        }
        Owner owner = memory.topicOwner();
        TableName table = named == null && owner == Owner.NOBODY_YET ? tableOfTopic(record.topic()) : named;
        if (table == null ? owner == Owner.THIS_FLOW : takes(table)) {
            return chosen.decode(record);
        }
        boolean others = table == null
                ? owner == Owner.OTHERS
                : owner != Owner.THIS_FLOW && !adjustedNames.contains(TableNames.adjusted(table.toString()));
        return others
                ? Decoded.NOTICE
                : new Decoded.Rejected(
                        null,
                        new BadRecord(
                                record,
                                "the tombstone follows no delete, and nothing tells for certain which table it is of;"
                                        + " have deletes sent as rows, or give each table a topic named after it"));
    }

    private @Nullable TableName tableOfTopic(String topic) {
        TableName spelled = TableNames.ofTopic(topic);
        TableName only = source.table();
        return spelled == null && only != null && TableNames.isNamedAfter(topic, only) ? only : spelled;
    }

    private boolean takes(@Nullable TableName table) {
        return table != null && verdicts.computeIfAbsent(table, this::judge);
    }

    private boolean judge(TableName table) {
        boolean taken = source.table() != null
                ? table.equals(source.table())
                : source.tables().includes(table);
        if (taken) {
            adjustedNames.add(TableNames.adjusted(table.toString()));
        }
        return taken;
    }
}
