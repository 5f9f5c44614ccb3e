package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.Change;
import dev.silt.ingest.RecordingSink;
import dev.silt.spec.model.Format;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanalTest {
    private static final String TYPES = "'mysqlType':{'id':'int(11)','n':'varchar(9)'},'pkNames':['id']";

    private final Partition partition = new Partition(Format.CANAL_JSON, null);

    @Test
    void eachRowIsAChangeAndAnUpdateMayMoveItsKey() {
        RecordingSink sink = partition
                .add(message("INSERT", "'data':[{'id':'1','n':'a'},{'id':'2','n':null}]," + TYPES))
                .add(message(
                        "UPDATE",
                        "'data':[{'id':'3','n':'a'},{'id':'2','n':'b'}],'old':[{'id':'1'},{'id':'2','n':null}],"
                                + TYPES))
                .add(message("DELETE", "'data':[{'id':'2','n':'b'}]," + TYPES))
                .add(
                        "{'database':'d','table':'other','isDdl':true,'type':'CREATE','data':null,'sql':'CREATE TABLE other'}")
                .add("{'database':'d','table':'t','isDdl':true,'type':'TRUNCATE','data':null,'es':5}")
                .add(message("INIT", "'data':[{'id':'4','n':'c'}]," + TYPES))
                .deliver();

        assertThat(Partition.told(sink))
                .containsExactly(
                        "insert {id=1, n=a}",
                        "insert {id=2, n=null}",
                        "upsert {id=3, n=a} from {id=1, n=a}",
                        "upsert {id=2, n=b}",
                        "delete {id=2, n=b}",
                        "truncate {}",
                        "snapshot {id=4, n=c}");
        assertThat(sink.changes())
                .allMatch(change -> change.position() == null && change.commitMicros() == 5000)
                .allMatch(change -> change.shape().keyColumns().equals(List.of("id")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tinyint(3) unsigned    | -6   | 255                     | smallint       | 255
            INT UNSIGNED ZEROFILL  | -5   | 4294967295              | bigint         | 4294967295
            bigint(20) unsigned    | 3    | 18446744073709551615    | decimal(20,0)  | 18446744073709551615
            decimal(6,2)           | 3    | 1234                    | decimal(6,2)   | 1234.00
            decimal(65,0)          | 3    | 1234                    | string         | 1234
            decimal                | 3    | 12.5                    | string         | 12.5
            float                  | 7    | 3.14                    | float          | 3.14
            double(8,2)            | 8    | 1.0E10                  | double         | 1.0E10
            bit(8)                 | -7   | 255                     | bigint         | 255
            year(4)                | 12   | 2024                    | int            | 2024
            date                   | 91   | 2024-02-29              | date           | 2024-02-29
            date                   | 91   | 0000-00-00              | date           | null
            datetime(3)            | 93   | 2024-02-29 01:02:03.456 | timestamp_ntz  | 2024-02-29T01:02:03.456Z
            timestamp(3)           | 93   | 0000-00-00 00:00:00.000 | timestamp_ntz  | null
            time                   | 92   | -838:59:59              | string         | -838:59:59
            varbinary(4)           | 2004 | aÿ\\u0000               | binary         | 61ff00
            enum(~a~,~it~~s~)      | 4    | 2                       | string         | it's
            enum(~1~,~a~)          | 12   | a                       | string         | a
            set(~a~,~B~,~c~)       | -7   | 6                       | string         | B,c
            text                   | 2005 | __debezium_unavailable_value | string    | __debezium_unavailable_value
            """)
    void valuesAreTypedByTheirColumns(String mysqlType, int sqlType, String text, String type, String value) {
        Change change = partition
                .add(message(
                        "INSERT",
                        "'data':[{'v':'%s'}],'mysqlType':{'v':'%s'},'sqlType':{'v':%d}"
                                .formatted(text, mysqlType.replace("~", "\\u0027"), sqlType)))
                .deliver()
                .changes()
                .get(0);

        assertThat(change.shape().schema().apply("v").dataType().simpleString()).isEqualTo(type);
        assertThat(RecordingSink.valuesOf(change)).hasToString("{v=" + value + "}");
    }

    @Test
    void sqlTypesServeWithoutMysqlTypesAndADeclaredSchemaWins() {
        String message = message("INSERT", "'data':[{'id':'7','at':'0000-00-00'}],'sqlType':{'id':4,'at':91}");

        assertThat(partition
                        .add(message)
                        .deliver()
                        .changes()
                        .get(0)
                        .shape()
                        .schema()
                        .toDDL())
                .isEqualTo("id BIGINT,at DATE");
        assertThat(new Partition(Format.CANAL_JSON, "at STRING")
                        .add(message)
                        .deliver()
                        .rows())
                .containsExactly("{at=0000-00-00}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            INSERT | 'data':[{'id':'1'},{'id':'x'}],'mysqlType':{'id':'int'}  | in row 2, field id holds "x"
            INSERT | 'data':[{'d':'2024-00-00'}],'mysqlType':{'d':'date'}    | field d holds "2024-00-00"
            INSERT | 'data':null,'sql':'INSERT INTO t VALUES (1)'            | binlog_format=ROW
            INSERT | 'data':[1]                                              | something other than rows
            INSERT | 'data':{'id':'1'}                                       | field data is not an array
            UPDATE | 'data':[{'id':'1'},{'id':'2'}],'old':[{'id':'0'}]       | field old has 1 rows
            MERGE  | 'data':[{'id':'1'}]                                     | field type holds "MERGE"
            """)
    void aMessageWithAnythingWrongIsBadAsAWhole(String type, String fields, String reason) {
        RecordingSink sink = partition.add(message(type, fields)).deliver();

        assertThat(sink.changes()).isEmpty();
        assertThat(sink.reasons()).singleElement().asString().contains(reason);
    }

    private static String message(String type, String fields) {
        return "{" + fields + ",'database':'d','table':'t','es':5,'isDdl':false,'type':'" + type + "'}";
    }
}
