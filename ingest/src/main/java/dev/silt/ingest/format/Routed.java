package dev.silt.ingest.format;

import dev.silt.core.change.BadRecord;
import dev.silt.core.change.ChangeSink;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.ingest.order.FlowMemory;
import dev.silt.ingest.order.Hashes;
import dev.silt.ingest.order.PartitionMemory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One run, sorted by table. */
final class Routed {
    final List<SourceRecord> run;
    final List<Subject> subjects = new ArrayList<>();

    /** What each message means to a flow that does not take it. */
    final List<Decoded> passed = new ArrayList<>();

    final Map<TableName, BitSet> changes = new HashMap<>();
    final BitSet tombstones = new BitSet();

    private final Map<TableName, Passed> plainlyPassed = new HashMap<>();

    Routed(List<SourceRecord> run) {
        this.run = run;
    }

    void add(SourceRecord record, Subject subject) {
        int index = subjects.size();
        subjects.add(subject);
        TableName table = subject.changed();
        if (table != null) {
            changes.computeIfAbsent(table, name -> new BitSet()).set(index);
            Passed plain = plainlyPassed.computeIfAbsent(table, name -> new Passed(name, Hashes.of(name), 0));
            passed.add(
                    subject.kind() == Subject.Kind.DELETE
                            ? new Passed(table, plain.hash, Hashes.ofKey(record))
                            : plain);
        } else if (subject.kind() == Subject.Kind.UNREADABLE) {
            passed.add((sink, memory) -> {
                if (memory.topicOwner() != FlowMemory.Owner.OTHERS) {
                    sink.reject(new BadRecord(record, subject.problem()));
                }
            });
        } else {
            tombstones.set(index, subject.kind() == Subject.Kind.TOMBSTONE);
            passed.add(Decoded.NOTICE);
        }
    }

    private record Passed(TableName table, long hash, long deletedKey) implements Decoded {
        @Override
        public void deliver(ChangeSink sink, PartitionMemory memory) {
            memory.pass(table, hash, deletedKey);
        }
    }
}
