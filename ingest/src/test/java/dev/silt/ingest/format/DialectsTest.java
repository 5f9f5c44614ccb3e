package dev.silt.ingest.format;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.Change;
import dev.silt.ingest.RecordingSink;
import dev.silt.spec.model.Format;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DialectsTest {
    private static final Map<Format, String> INSERTS = Map.of(
            Format.DEBEZIUM_JSON, "{'op':'c','after':{'id':1},'source':{'db':'d','table':'t'}}",
            Format.CANAL_JSON, "{'database':'d','table':'t','isDdl':false,'type':'INSERT','data':[{'id':1}]}",
            Format.MAXWELL_JSON, maxwell("insert", "'position':'b.000001:4','data':{'id':1}"),
            Format.OGG_JSON, ogg("I", 1, "'after':{'id':1}"),
            Format.DMS_JSON, dms("insert", "'data':{'id':1}"));

    @Test
    void maxwell() {
        RecordingSink sink = new Partition(Format.MAXWELL_JSON, "id INT, day DATE")
                .add(maxwell("bootstrap-start", "'data':{}"))
                .keyed(
                        "{'database':'d','table':'t','pk.id':1}",
                        maxwell("bootstrap-insert", "'position':'b.000009:4','data':{'ID':1,'day':'0000-00-00'}"))
                .keyed(
                        "['d','t',[{'id':2}]]",
                        maxwell(
                                "update",
                                "'position':'b.999999:900','data':{'id':2,'day':'2024-01-02'},'old':{'id':1}"))
                .add("{'type':'table-alter','database':'d','table':'t','old':{},'def':{},'ts':1477053126000}")
                .add(maxwell("delete", "'position':'b.1000000:4','primary_key_columns':['id'],'data':{'id':2}"))
                .deliver();

        assertThat(Partition.told(sink))
                .containsExactly(
                        "snapshot {id=1, day=null}",
                        "upsert {id=2, day=2024-01-02} from {id=1, day=2024-01-02}",
                        "delete {id=2, day=null}");
        assertThat(Partition.orders(sink)).containsExactly("arrival", "999999.900", "1000000.4");
        assertThat(sink.changes())
                .allMatch(change -> change.commitMicros() == 3_000_000
                        && change.shape().keyColumns().equals(List.of("id")));
    }

    @Test
    void maxwellsTimeMayCountSecondsOrMilliseconds() {
        Partition partition = new Partition(Format.MAXWELL_JSON, null);
        Stream.of("1596684893", "1596684893000")
                .forEach(ts -> partition.add("{'database':'d','type':'insert','data':{'id':1},'ts':" + ts + "}"));

        assertThat(partition.deliver().changes()).map(Change::commitMicros).containsOnly(1_596_684_893_000_000L);
    }

    @Test
    void goldenGate() {
        RecordingSink sink = new Partition(Format.OGG_JSON, null)
                .add("{'table':'PDB.S.T','op_type':'I','pos':'-0000000000000000001','after':{'ID':1,'A':'a','B':'b'}}")
                .add(ogg("U", 2, "'before':{},'after':{'ID':1,'A':null}"))
                .add(ogg("U", 3, "'before':{'ID':1,'A':null,'B':'b'},'after':{'ID':2}"))
                .add(ogg("U", 4, "'before':{'ID':2},'after':{'ID':3}"))
                .add(ogg("D", 5, "'before':{'ID':2},'after':null"))
                .add(ogg("T", 6, "'tokens':{}"))
                .deliver();

        assertThat(Partition.told(sink))
                .containsExactly(
                        "snapshot {ID=1, A=a, B=b}",
                        "upsert {ID=1, A=null, B=null} keeps {2}",
                        "upsert {ID=2, A=null, B=b} from {ID=1, A=null, B=b}",
                        "delete {ID=2, A=null, B=null}",
                        "truncate {ID=null, A=null, B=null}");
        assertThat(sink.reasons()).singleElement().asString().contains("changes the key");
        assertThat(Partition.orders(sink)).containsExactly("arrival", "12.2", "12.3", "12.5", "12.6");
        assertThat(sink.changes().get(1).commitMicros()).isEqualTo(2_000_001);
    }

    @Test
    void goldenGateSpellsDatesWithAColonAndStopsAtANewTrail() {
        Partition partition = new Partition(Format.OGG_JSON, "at TIMESTAMP");
        assertThat(partition
                        .add(ogg("I", 5, "'after':{'AT':'2024-01-02:03:04:05'}"))
                        .deliver()
                        .rows())
                .containsExactly("{at=2024-01-02T03:04:05Z}");

        partition.restart().add("{'table':'S.T','op_type':'I','pos':'17','op_ts':'2024-01-01 00:00:00','after':{}}");
        assertThatThrownBy(partition::deliver).hasMessageContaining("start over");
    }

    @Test
    void goldenGateStopsAtAChangeBelowAnInitialLoadButNotAtAReplay() {
        String load = ogg("I", 900, "'after':{'ID':1}");
        String update = ogg("U", 5, "'after':{'ID':1}");
        Partition loaded =
                new Partition(Format.OGG_JSON, null).add(load).restart().add(update);
        assertThatThrownBy(loaded::deliver).hasMessageContainingAll("initial load", "seed");

        Partition replayed =
                new Partition(Format.OGG_JSON, null).add(update, load).restart().add(update, load);
        assertThat(Partition.orders(replayed.deliver())).containsExactly("12.5", "12.900");
    }

    @Test
    void dms() {
        String control =
                "{%s'metadata':{'record-type':'control','operation':'%s','schema-name':'%s','table-name':'%s'}}";
        RecordingSink sink = new Partition(Format.DMS_JSON, null)
                .add(control.formatted("", "create-table", "", "awsdms_apply_exceptions"))
                .add(control.formatted("'control':{'table-def':{'primary-key':['id']}},", "create-table", "s", "t"))
                .add(dms("load", "'data':{'id':1,'a':'x','BI_own':1}"))
                .restart()
                .add(dms("update", "'data':{'id':2,'BI_id':1,'BI_a':'x','BI_own':2}"))
                .add(dms("update", "'data':{'id':3},'before-image':{'id':2}"))
                .add(dms("delete", "'data':{'id':3}"))
                .add(control.formatted("", "truncate-table", "s", "t"))
                .deliver();

        assertThat(Partition.told(sink))
                .containsExactly(
                        "upsert {id=2, a=null, BI_own=2} from {id=1, a=x, BI_own=null}",
                        "upsert {id=3, a=null, BI_own=null} from {id=2, a=null, BI_own=null}",
                        "delete {id=3, a=null, BI_own=null}",
                        "truncate {id=null, a=null, BI_own=null}");
        assertThat(sink.changes().get(0).commitMicros()).isEqualTo(1_000_000);
        assertThat(Partition.told(new Partition(Format.DMS_JSON, null)
                        .add(dms("load", "'data':{'id':1}"))
                        .deliver()))
                .containsExactly("snapshot {id=1}");
    }

    @Test
    void eachFormatRefusesTheMessagesOfTheOthers() {
        INSERTS.forEach((format, own) -> {
            Partition partition = new Partition(format, null);
            INSERTS.values().forEach(partition::add);
            RecordingSink sink = partition.keyed("1", null).deliver();

            assertThat(Partition.told(sink)).as("%s", format).containsExactly("insert {id=1}");
            assertThat(sink.reasons()).hasSize(INSERTS.size());
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"DEBEZIUM_JSON", "CANAL_JSON", "MAXWELL_JSON", "OGG_JSON", "DMS_JSON"})
    void aDamagedMessageIsAChangeOrABadRecordAndNothingWorse(Format format) {
        Random random = new Random(11);
        String alphabet = "{}[]',:\\ 0-ae.";
        for (int round = 0; round < 1500; round++) {
            StringBuilder damaged = new StringBuilder(requireNonNull(INSERTS.get(format)));
            int place = random.nextInt(damaged.length());
            damaged.replace(place, place + random.nextInt(3), "" + alphabet.charAt(random.nextInt(alphabet.length())));
            RecordingSink sink =
                    new Partition(format, null).add(damaged.toString()).deliver();

            assertThat(sink.changes().size() + sink.reasons().size())
                    .as("%s", damaged)
                    .isOne();
        }
    }

    private static String maxwell(String type, String fields) {
        return "{'database':'d','table':'t','type':'" + type + "','ts':3," + fields + "}";
    }

    private static String ogg(String type, int offset, String fields) {
        return "{'table':'S.T','op_type':'%s','op_ts':'1970-01-01 00:00:02.000001','pos':'0000000012%010d','primary_keys':['ID'],%s}"
                .formatted(type, offset, fields);
    }

    private static String dms(String operation, String fields) {
        return "{" + fields
                + ",'metadata':{'timestamp':'1970-01-01T00:00:09.000000Z','record-type':'data','operation':'"
                + operation + "','schema-name':'s','table-name':'t','commit-timestamp':'1970-01-01T00:00:01Z'}}";
    }
}
