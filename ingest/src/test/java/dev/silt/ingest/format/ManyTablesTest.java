package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.Operation;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.core.error.UserError;
import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.order.Connector;
import dev.silt.ingest.order.FlowMemory;
import dev.silt.ingest.order.PartitionMemory;
import dev.silt.ingest.order.SourcePosition;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.KafkaSource;
import dev.silt.spec.model.NamePattern;
import dev.silt.spec.model.TableChoice;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManyTablesTest {
    private static final String KEY = "{'id':1}";

    @Test
    void aSecondTableStopsAFlowThatHasChosenNoneAndLeavesNoColumn() {
        Partition partition =
                Partition.debezium(null).add(change("c", "a", "{'id':1}"), change("c", "b", "{'other':1}"));

        assertThat(partition.deliver(1).rows()).containsExactly("{id=1}");
        assertThatThrownBy(partition::deliver).hasMessageContainingAll("s.b", "offset 1", "kafka.tables", "replicate");
        assertThatThrownBy(partition.restart().add(change("c", "b", "{'id':2}"))::deliver)
                .hasMessageContaining("more than one table");
    }

    @Test
    void aSecondTableIsOneInTheSameTopicWhateverItsPartition() {
        FlowMemory flow = new FlowMemory(false);
        SourceRecord record = new SourceRecord("t", 1, 0, 0, null, null);
        new PartitionMemory("", "t", flow).enter(new TableName("s", "a"), record);
        new PartitionMemory("", "u", flow).enter(new TableName("s", "b"), record);

        assertThatThrownBy(() -> new PartitionMemory("", "t", flow).enter(new TableName("s", "b"), record))
                .isInstanceOf(UserError.class);
    }

    @Test
    void aTruncateWithoutAPositionHasNoOrderAgainstOtherPartitions() {
        FlowMemory flow = new FlowMemory(false);
        SourceRecord record = new SourceRecord("t", 0, 0, 0, null, null);
        PartitionMemory first = new PartitionMemory("", "t", flow);
        assertThat(first.admit(Operation.TRUNCATE, false, 5, record)).isNull();

        flow = new FlowMemory(false);
        first = new PartitionMemory(first.save(), "t", flow);
        PartitionMemory second = new PartitionMemory("", "t", flow);
        assertThat(second.admit(Operation.UPSERT, false, 4, record)).contains("older than a truncate");
        assertThat(second.admit(Operation.UPSERT, false, 6, record)).isNull();
        assertThat(first.admit(Operation.TRUNCATE, false, 7, record)).contains("no order");
        assertThat(first.admit(Operation.TRUNCATE, true, 7, record)).isNull();
    }

    @Test
    void shardsKeepTheirOwnLogsAndOneCannotTruncateTheOthers() {
        String inLog =
                "{'op':'c','after':{'id':1},'source':{'connector':'mysql','db':'s','table':'%s','file':'%s','pos':4}}";
        RecordingSink sink = choosing("all", "shard_*")
                .add(inLog.formatted("shard_1", "one.000009"), inLog.formatted("shard_2", "two.000001"))
                .restart()
                .add(inLog.formatted("shard_1", "one.000010"), inLog.formatted("other", "three.000001"))
                .add(inLog.formatted("shard_2", "two.000002"), change("t", "shard_1", "null"))
                .deliver();

        assertThat(Partition.orders(sink)).containsExactly("10.4", "2.4");
        assertThat(sink.reasons()).singleElement().asString().contains("one of several source tables");
    }

    @Test
    void aTombstoneIsOfTheDeleteBeforeItOrOfTheTableThatItsKeyNames() {
        String named =
                "{'schema':{'type':'struct','name':'%s.Key','fields':[{'field':'id','type':'int64'}]},'payload':{'id':%d}}";
        RecordingSink sink = choosing("x.y.all", "s.a")
                .keyed(KEY, change("c", "a", KEY))
                .keyed(KEY, change("d", "b", "null"))
                .restart()
                .keyed(KEY, null)
                .keyed("{'id':2,'__dbz__physicalTableIdentifier':'p.s.b'}", null)
                .keyed("{'id':3,'__dbz__physicalTableIdentifier':'p.s.a'}", null)
                .keyed(named.formatted("p.s.b", 4), null)
                .keyed(named.formatted("p.s.a", 5), null)
                .headed(Map.of("__table", "a", "__schema", "s"), "{'id':6}", null)
                .keyed(named.formatted("x.y.all", 7), null)
                .keyed(KEY, null)
                .deliver();

        assertThat(Partition.told(sink)).containsExactly("delete {id=3}", "delete {id=5}", "delete {id=6}");
        assertThat(sink.changes())
                .allMatch(change -> change.shape().keyColumns().equals(List.of("id")));
        assertThat(sink.reasons()).hasSize(2).allMatch(reason -> reason.contains("which table"));
    }

    @ParameterizedTest
    @CsvSource({"p.s.orders, orders, 2, 1", "orders_cdc, orders, 2, 1", "p.s.items, items, 0, 0", "all, orders, 1, 2"})
    void aTopicNamedAfterItsOneTableOwnsTombstonesAndJunk(String topic, String table, int changes, int bad) {
        RecordingSink sink = choosing(topic, "s.orders")
                .keyed(KEY, "{'id':1,'__table':'" + table + "','__schema':'s'}")
                .restart()
                .keyed("{'id':2}", "{'id':2,'__table':'" + table + "','__schema':'s'}")
                .keyed(KEY, null)
                .add("junk")
                .deliver();

        assertThat(sink.changes()).hasSize(changes);
        assertThat(sink.reasons()).hasSize(bad);
    }

    @Test
    void aRowThatNamesNoTableIsOfItsTopicsOrBad() {
        assertThat(choosing("p.s.a", "s.a").keyed(KEY, KEY).deliver().rows()).containsExactly("{id=1}");
        assertThat(choosing("all", "s.a").keyed(KEY, KEY).deliver().reasons())
                .singleElement()
                .asString()
                .contains("kafka.tables");
    }

    @Test
    void eachNarrowedFlowGetsWhatItWouldFromATopicOfItsOwn() {
        List<String> tables = List.of("a", "b", "c");
        List<String> values = List.of("1", "'text'", "true");
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            int own = seed % tables.size();
            Partition shared =
                    new Partition(source("all", TableChoice.ALL).narrowedTo(new TableName("s", tables.get(own))));
            Partition alone = Partition.debezium(null);
            for (int step = 0; step < 60; step++) {
                int table = random.nextInt(tables.size());
                String key = "{'" + (table == 2 ? "no" : "id") + "':" + random.nextInt(3) + "}";
                String row = key.replace("}", ",'v':" + values.get(table) + ",'of_" + table + "':1}");
                String op = List.of("c", "u", "d", "x").get(random.nextInt(4));
                for (Partition partition : table == own ? List.of(shared, alone) : List.of(shared)) {
                    partition.keyed(key, change(op, tables.get(table), op.equals("d") ? "null" : row));
                    if (op.equals("d")) {
                        partition.keyed(key, null);
                    }
                }
                if (random.nextInt(10) == 0) {
                    assertThat(Partition.told(shared.deliver())).isEqualTo(Partition.told(alone.deliver()));
                    assertThat(shared.deliver().reasons())
                            .isEqualTo(alone.deliver().reasons());
                    shared.restart();
                    alone.restart();
                }
            }
        }
    }

    @Test
    void theFlowsOfASourceShareOneLookAtEachMessage() {
        KafkaSource source = source("all", TableChoice.ALL);
        Router router = new Router(source);
        byte[] value = change("c", "a", KEY).replace('\'', '"').getBytes(StandardCharsets.UTF_8);
        List<SourceRecord> run = List.of(new SourceRecord("all", 0, 0, 0, null, value));
        router.decoderFor(source.narrowedTo(new TableName("s", "a"))).decode(run, run::stream);

        // A flow that parsed it again would find it bad.
        Arrays.fill(value, (byte) '?');
        RecordingSink sink = new RecordingSink();
        router.decoderFor(source.narrowedTo(new TableName("s", "b")))
                .decode(run, run::stream)
                .get(0)
                .deliver(sink, new PartitionMemory("", "all", new FlowMemory(true)));
        assertThat(sink.reasons()).isEmpty();
    }

    @Test
    void theMemoryOfTheFirstVersionIsStillRead() {
        SourceRecord record = new SourceRecord("t", 0, 0, 0, null, null);
        PartitionMemory memory = new PartitionMemory("1:1,rs,0,0,0,0,0,0", "t", new FlowMemory(false));
        memory.enter(new TableName("s", "a"), record);

        SourcePosition low = new SourcePosition(Connector.POSTGRES, SourcePosition.Kind.WRITTEN, 1, 5, 0, 5, 0, 0);
        assertThat(memory.place(low, record).major()).isEqualTo(1000);
    }

    private static Partition choosing(String topic, String pattern) {
        return new Partition(source(topic, new TableChoice(List.of(new NamePattern(pattern)), List.of())));
    }

    private static KafkaSource source(String topic, TableChoice tables) {
        return new KafkaSource("s", List.of(topic), null, Format.DEBEZIUM_JSON, null, null, tables, null);
    }

    private static String change(String op, String table, String after) {
        return "{'after':%s,'source':{'db':'d','schema':'s','table':'%s'},'op':'%s'}".formatted(after, table, op);
    }
}
