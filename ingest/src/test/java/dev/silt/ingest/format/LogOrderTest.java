package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.core.change.Change;
import dev.silt.core.change.LogPosition;
import dev.silt.core.error.UserError;
import dev.silt.ingest.order.FlowMemory;
import dev.silt.ingest.order.PartitionMemory;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LogOrderTest {
    private final Partition partition = Partition.debezium("id INT");

    @Test
    void postgresFollowsThePreviousCommitAndNeverFallsBelowTheSnapshot() {
        postgres("r", null, 100, 1, 1000).restart();
        postgres("u", null, 90, 2, 2000);
        postgres("u", 120L, 95, 3, 3000);
        postgres("r", 130L, 130, 3, 4000);
        assertThat(positions()).map(LogPosition::major).containsExactly(100L, 120L, 130L);
        assertThat(positions()).map(LogPosition::fine).containsExactly(90L, 95L, 130L);
        assertThat(positions()).map(position -> position.transaction() != 0).containsExactly(true, true, false);
    }

    @Test
    void aPostgresTransactionKeepsItsHighestPositionAcrossARestart() {
        postgres("u", 200L, 210, 7, 1000).restart();
        postgres("u", 150L, 220, 7, 1000);
        postgres("u", 160L, 170, 7, 900);
        assertThat(positions()).map(LogPosition::major).containsExactly(200L, 160L);
        assertThat(positions()).map(LogPosition::transaction).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            u | 'connector':'mysql','file':'my.bin.1000000','pos':4,'row':2,'gtid':'a:1'    | 1000000 | 4      | 2  | true
            u | 'connector':'mariadb','file':'bin.000003','pos':9,'row':0                   | 3       | 9      | 0  | false
            c | 'connector':'mysql','file':'bin.000003','pos':9,'snapshot':'true','gtid':'a'| 3       | 9      | 0  | false
            u | 'connector':'sqlserver','commit_lsn':'00000027:00000002:000a'               | 39      | 131082 | 0  | true
            u | 'connector':'oracle','version':'3.2.0.Final','scn':'10','commit_scn':'12'   | 12      | 0      | 10 | true
            r | 'connector':'oracle','version':'3.10.0.Final','scn':'10','commit_scn':null  | 10      | 0      | 10 | false
            u | 'connector':'postgresql','lsn':77,'txId':5                                  | 77      | 0      | 77 | true
            """)
    void readsEachConnectorsPosition(
            String op, String source, long major, long minor, long fine, boolean inTransaction) {
        event(op, source);
        LogPosition position = positions().get(0);
        assertThat(position).isEqualTo(new LogPosition(0, major, minor, fine, position.transaction()));
        assertThat(position.transaction() != 0).isEqualTo(inTransaction);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'connector':'mysql','file':'','pos':0",
                "'connector':'postgresql','lsn':null,'sequence':null",
                "'connector':'oracle','version':'2.7.0.Final','scn':'10','commit_scn':'12'",
                "'connector':'mongodb','ord':1,'lsn':'1:2:3'",
                ""
            })
    void hasNoPositionWhereNoneCanBeTrusted(String source) {
        event("u", source);
        assertThat(positions()).containsExactly((LogPosition) null);
    }

    @Test
    void aBinlogTransactionCanComeFromTheTransactionBlock() {
        Stream.of("a", "a", "b")
                .forEach(id -> partition.add("{'op':'c','after':{'id':1},'transaction':{'id':'" + id
                        + "'},'source':{'connector':'mysql','file':'b.1','pos':4}}"));
        assertThat(positions().stream().map(LogPosition::transaction).distinct())
                .hasSize(2)
                .doesNotContain(0L);
    }

    @Test
    void aGarbledPositionIsABadRecord() {
        assertThat(event("u", "'connector':'postgresql','sequence':'[1,'")
                        .deliver()
                        .reasons())
                .singleElement()
                .asString()
                .contains("source.sequence");
    }

    @Test
    void stopsWhenPositionsStartOver() {
        postgres("u", 500L, 510, 1, 10_000).restart();
        postgres("u", 20L, 30, 2, 10_600).deliver();
        assertThatThrownBy(postgres("u", 40L, 50, 3, 11_200)::deliver)
                .isInstanceOf(UserError.class)
                .hasMessageContainingAll("offset 2", "--full-refresh");
    }

    @Test
    void stopsWhenTheBinlogChangesItsName() {
        event("u", "'connector':'mysql','file':'a.000001','pos':4").restart();
        assertThatThrownBy(event("u", "'connector':'mysql','file':'b.000009','pos':4")::deliver)
                .hasMessageContaining("another binlog");
    }

    @Test
    void lateAndReplayedEventsAndSnapshotRowsNeverStopIt() {
        Random random = new Random(3);
        for (int count = 0; count < 3000; count++) {
            long commit = 1000L + count - (random.nextInt(5) == 0 ? random.nextInt(900) : 0);
            if (random.nextInt(10) == 0) {
                postgres("r", commit, commit, 0, 9_000_000_000L + count * 5000L);
            } else {
                postgres(
                        "u",
                        random.nextInt(50) == 0 ? null : commit,
                        commit,
                        commit,
                        commit / 10 * 2000 + commit * 37 % 500);
            }
        }
        assertThat(positions()).hasSize(3000);
    }

    @Test
    void refusesTheMemoryOfAnotherVersion() {
        assertThatThrownBy(() -> new PartitionMemory("3:0", "t", new FlowMemory(false)))
                .isInstanceOf(UserError.class);
    }

    private Partition postgres(String op, @Nullable Long previousCommit, long lsn, long transaction, long millis) {
        String first = previousCommit == null ? "null" : "\\'" + previousCommit + "\\'";
        return event(
                op,
                "'connector':'postgresql','ts_ms':%d,'sequence':'[%s,\\'%d\\']','txId':%d,'lsn':%d"
                        .formatted(millis, first, lsn, transaction, lsn));
    }

    private Partition event(String op, String source) {
        return partition.add("{'after':{'id':1},'source':{" + source + "},'op':'" + op + "'}");
    }

    private List<LogPosition> positions() {
        return partition.deliver().changes().stream().map(Change::position).toList();
    }
}
