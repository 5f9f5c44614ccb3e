package dev.silt.ingest.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.core.change.Change;
import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import dev.silt.ingest.RecordingSink;
import dev.silt.ingest.value.Inference;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.KafkaSource;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class InferredSchemaTest {
    private final Partition partition = Partition.json(null);

    @Test
    void looksAheadSoThatTheFirstShapeIsComplete() {
        partition.add("{'id':1,'x':1,'n':null}", "{'ID':2,'x':1.5,'o':{'a':[1,2.5]},'b':true}", "{'o':{'s':'t'}}");
        assertThat(typeOfLast(partition.deliver(1)))
                .isEqualTo("struct<id:bigint,x:double,n:void,o:struct<a:array<double>,s:string>,b:boolean>");
        RecordingSink sink = partition.deliver();
        assertThat(sink.rows().get(1)).isEqualTo("{id=2, x=1.5, n=null, o={a=[1.0, 2.5], s=null}, b=true}");
        assertThat(sink.changes())
                .allMatch(change -> change.shape() == sink.changes().get(0).shape());
    }

    @Test
    void widensADeliveredBigintToADecimalAlsoAfterARestart() {
        RecordingSink sink = partition
                .add("{'x':9007199254740993,'y':'a'}")
                .restart()
                .add("{'x':0.1}")
                .deliver();
        assertThat(typeOfLast(sink)).isEqualTo("struct<x:decimal(38,18),y:string>");
        assertThat(sink.rows()).containsExactly("{x=0.100000000000000000, y=null}");
    }

    @Test
    void choosesADecimalWhereADoubleWouldLoseDigits() {
        RecordingSink sink = partition
                .add("{'a':9007199254740993,'b':18446744073709551615,'c':1234567890123456789012.25}", "{'a':0.5}")
                .deliver();
        assertThat(sink.reasons()).isEmpty();
        assertThat(typeOfLast(sink)).isEqualTo("struct<a:decimal(38,18),b:decimal(20,0),c:decimal(38,16)>");
    }

    @Test
    void aBadMessageLeavesNoTrace() {
        RecordingSink sink = partition
                .add("{'id':1}", "{'fresh':1,'id':'x'}", "{'cut':1,", "{'a':1,'A':2}", "{'id':2}")
                .deliver();
        assertThat(sink.rows()).containsExactly("{id=1}", "{id=2}");
        assertThat(sink.reasons()).hasSize(3).first().isEqualTo("field id holds \"x\", which does not fit BIGINT");
    }

    @Test
    void refusesToGrowWithoutBound() {
        String wide = IntStream.rangeClosed(0, Inference.MAX_FIELDS)
                .mapToObj(number -> "'f" + number + "':1")
                .collect(Collectors.joining(",", "{", "}"));
        assertThat(partition.add(wide).deliver().reasons())
                .singleElement()
                .asString()
                .contains("limit of 4096");
    }

    @Test
    void tablesThatDisagreeOnATypeDoNotShareADecoder() {
        SourceDecoder decoder = new SourceDecoder(new KafkaSource("s", List.of("t"), null, Format.JSON, null));
        assertThat(Stream.of("x DOUBLE", "y STRING, x DOUBLE", "x BIGINT")
                        .map(columns ->
                                decoder.admit(Optional.of(new RowShape(StructType.fromDDL(columns), List.of())))))
                .containsExactly(true, true, false);
    }

    @Test
    void anyMixOfNumbersKeepsItsValuesWhereverRunsAndRestartsFall() {
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Partition numbers = Partition.json(null);
            for (int run = 0; run < 4; run++) {
                List<BigDecimal> sent = Stream.generate(() ->
                                BigDecimal.valueOf(random.nextInt(), random.nextInt(4) == 0 ? random.nextInt(10) : 0))
                        .limit(3)
                        .toList();
                sent.forEach(number -> numbers.add("{'x':" + number + "}"));
                List<Change> changes = numbers.deliver().changes();
                assertThat(changes.subList(changes.size() - sent.size(), changes.size()))
                        .as("seed %d", seed)
                        .map(change -> new BigDecimal(
                                RecordingSink.valuesOf(change).get("x").toString()))
                        .usingElementComparator(BigDecimal::compareTo)
                        .isEqualTo(sent);
                if (random.nextBoolean()) {
                    numbers.restart();
                }
            }
        }
    }

    @Test
    void aDamagedMessageIsDecodedOrRejectedButNeverThrows() {
        String row = "{'id':1,'s':'é','d':1.5e3,'o':{'a':[1,{'b':null}]},'m':{'1':2},'t':'2024-01-01T00:00:00Z'}";
        String envelope =
                "{'before':" + row + ",'after':{'id':2,'d':'BNI='},'source':{'connector':'postgresql','lsn':5,"
                        + "'sequence':'[null,5]','txId':1},'op':'d','transaction':{'id':'1'}}";
        String schema = "{'field':'after','type':'struct','fields':[{'field':'d','type':'bytes','name':"
                + "'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}}]}";
        String declared = "id INT, s STRING, d DECIMAL(10,2), o STRING, m MAP<INT,INT>, t TIMESTAMP";
        String alphabet = "{}[],:\"\\-.e019 ntx";
        Random random = new Random(2);
        for (String message : List.of(row, envelope, Partition.wrapped(schema, envelope))) {
            for (String columns : Arrays.asList(null, declared)) {
                Partition damaged = message.equals(row) ? Partition.json(columns) : Partition.debezium(columns);
                for (int count = 0; count < 3000; count++) {
                    StringBuilder text = new StringBuilder(message);
                    int at = random.nextInt(text.length());
                    text.replace(at, at + random.nextInt(4), "" + alphabet.charAt(random.nextInt(alphabet.length())));
                    damaged.keyed("{'id':1}", text.toString());
                }
                RecordingSink sink = damaged.deliver();
                assertThat(sink.changes().size() + sink.reasons().size()).isEqualTo(3000);
            }
        }
    }

    private static String typeOfLast(RecordingSink sink) {
        return sink.knownShape().orElseThrow().schema().catalogString();
    }

    @Test
    void aColumnThatLooksLikeDebeziumsBase64DecimalsIsNamedOnce() {
        KafkaSource source = new KafkaSource("s", List.of("t"), null, Format.DEBEZIUM_JSON, null);
        List<SourceRecord> run = Stream.of("Af4=", "AQID")
                .map("{\"op\":\"c\",\"after\":{\"price\":\"%s\",\"name\":\"Anna\"}}"::formatted)
                .map(json -> new SourceRecord("t", 0, 0, 0, null, json.getBytes(StandardCharsets.UTF_8)))
                .toList();
        List<Decoded> decoded = new SourceDecoder(source).decode(run, run::stream);
        StructType inferred = StructType.fromDDL("price STRING, name STRING");
        EncodedColumns columns = new EncodedColumns(source);

        assertThat(columns.warnOfNew(decoded, inferred)).containsExactly("price");
        assertThat(columns.warnOfNew(decoded, inferred)).isEmpty();
    }
}
