package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.ingest.RecordingSink;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlattenedTest {
    private static final String KEY = "{'id':1}";
    private static final String PLACEHOLDER = "'__debezium_unavailable_value'";

    private final Partition partition = Partition.debezium(null);

    @Test
    void bookkeepingGivesTheOperationAndIsNoColumn() {
        RecordingSink sink = partition
                .add("{'id':1,'__own':'a','__op':'r','__table':'t','__source_ts_ms':7,'__ts_ms':9,'__deleted':'false'}")
                .add("{'__op':'c','id':2,'__lsn':5,'__own':'b','__transaction_id':'x'}")
                .keyed(KEY, "{'id':0,'__own':7,'__deleted':'true'}")
                .keyed(KEY, null)
                .keyed("{'id':2}", null)
                .deliver();

        assertThat(Partition.told(sink))
                .containsExactly(
                        "snapshot {id=1, __own=a}",
                        "insert {id=2, __own=b}",
                        "delete {id=1, __own=null}",
                        "delete {id=2, __own=null}");
        assertThat(sink.changes().get(0).commitMicros()).isEqualTo(7000);
    }

    @Test
    void headersServeAsFieldsDo() {
        RecordingSink sink = partition
                .headed(Map.of("__op", "r", "__source_ts_ms", "7"), "1", "{'id':1}")
                .headed(Map.of("__op", "'c'"), "1", "{'id':1}")
                .headed(Map.of("__op", "{'schema':{'type':'string'},'payload':'d'}"), "1", "{'id':1}")
                .headed(Map.of("__op", "d"), "{'id':2}", null)
                .deliver();

        assertThat(Partition.told(sink))
                .containsExactly("snapshot {id=1}", "insert {id=1}", "delete {id=1}", "delete {id=2}");
        assertThat(sink.changes().get(0).commitMicros()).isEqualTo(7000);
    }

    @Test
    void anEmbeddedSchemaLosesItsBookkeepingAndADeclaredOneMayKeepIt() {
        String message = Partition.wrapped(
                "{'field':'id','type':'int32'},{'field':'day','type':'int32','name':'io.debezium.time.Date'},"
                        + "{'field':'__lsn','type':'int64'},{'field':'__deleted','type':'string'}",
                "{'id':1,'day':1,'__lsn':5,'__deleted':'false'}");

        assertThat(partition.add(message).deliver().rows()).containsExactly("{id=1, day=1970-01-02}");
        assertThat(Partition.debezium("id INT, __lsn BIGINT")
                        .add(message)
                        .deliver()
                        .rows())
                .containsExactly("{id=1, __lsn=5}");
    }

    @Test
    void aRowWithoutBookkeepingMustRepeatItsKey() {
        RecordingSink sink = partition
                .keyed(KEY, "{'id':1,'op':'add','source':'web'}")
                .keyed(KEY, "{'error':'no such row'}")
                .add("{'id':1}")
                .keyed(KEY, "{'id':1,'op':'d','source':'web'}")
                .keyed("{'id':'7'}", "{'status':'END','id':'7','event_count':1,'data_collections':[]}")
                .keyed(KEY, "{'id':1,'op':'add','source':'web'}")
                .headed(Map.of("__op", "u"), KEY, "{'op':'u','after':{'id':1,'op':'edit'}}")
                .deliver();

        assertThat(sink.rows())
                .containsExactly(
                        "{id=1, op=add, source=web}", "{id=1, op=add, source=web}", "{id=1, op=edit, source=null}");
        assertThat(sink.reasons()).hasSize(3).allMatch(reason -> reason.contains("add.fields=op"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            '__deleted':'false','__source_file':'b.000003','__source_pos':40 | 3.40
            '__deleted':'false','__sequence':'[\\'50\\',\\'20\\']','__lsn':20 | 50.0
            '__deleted':'false','__commit_lsn':'00000001:00000000:0002'     | 1.2
            '__deleted':'false','__lsn':20,'__connector':'postgresql'       | arrival
            '__source_file':'b.000003','__source_pos':40                    | arrival
            """)
    void aPositionIsUsedWhereItFollowsCommitsAndDeletesHaveOneToo(String bookkeeping, String order) {
        assertThat(Partition.orders(
                        partition.add("{'id':1,'__op':'u'," + bookkeeping + "}").deliver()))
                .containsExactly(order);
    }

    @Test
    void theCreateHalfOfAKeyChangeCannotLeaveAValueOut() {
        RecordingSink sink = partition
                .keyed(KEY, "{'op':'c','after':{'id':1,'big':" + PLACEHOLDER + "}}")
                .keyed(KEY, "{'id':1,'big':" + PLACEHOLDER + ",'__op':'c'}")
                .headed(Map.of("__debezium.oldkey", "{'id':0}"), KEY, "{'id':1,'big':" + PLACEHOLDER + "}")
                .keyed(KEY, "{'id':1,'big':" + PLACEHOLDER + ",'__op':'u'}")
                .deliver();

        assertThat(sink.reasons()).hasSize(3).allMatch(reason -> reason.contains("REPLICA IDENTITY FULL"));
        assertThat(Partition.told(sink)).containsExactly("upsert {id=1, big=null} keeps {1}");
    }
}
