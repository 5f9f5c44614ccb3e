package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the formats of other producers leave in a table. In their JSON, a single quote stands for a double one. */
class ChangeFormatsTest extends Workspace {
    private final StringBuilder sources = new StringBuilder();
    private final StringBuilder tables = new StringBuilder("tables:\n");

    @Test
    void replaysOmittedColumnsAndMovedKeys() throws IOException {
        String ogg = "{'table':'S.T','op_type':'%s','pos':'%020d','primary_keys':['id'],%s}";
        feed(
                "ogg",
                "ogg-json",
                ogg.formatted("I", 1, "'after':{'id':1,'a':'old','b':'kept'}"),
                ogg.formatted("U", 2, "'before':{},'after':{'id':1,'a':'new'}"),
                ogg.formatted("I", 1, "'after':{'id':1,'a':'old','b':'kept'}"));
        String maxwell = "{'database':'d','table':'t','type':'%s','ts':1,'position':'b.000001:%d',"
                + "'primary_key_columns':['id'],'data':{'id':%d,'a':'x','b':'y'}%s}";
        feed(
                "maxwell",
                "maxwell-json",
                maxwell.formatted("insert", 90, 1, ""),
                maxwell.formatted("update", 100, 2, ",'old':{'id':1}"),
                maxwell.formatted("insert", 90, 1, ""));
        String canal = "{'database':'d','table':'t','isDdl':false,'type':'%s','pkNames':['id'],"
                + "'mysqlType':{'id':'int','a':'text','b':'text'},%s}";
        feed(
                "canal",
                "canal-json",
                canal.formatted("INSERT", "'data':[{'id':'9'}]"),
                canal.formatted("TRUNCATE", "'data':null"),
                canal.formatted("INSERT", "'data':[{'id':'1','a':'p','b':'p'},{'id':'2','a':'q','b':'q'}]"),
                canal.formatted(
                        "UPDATE",
                        "'data':[{'id':'3','a':'q','b':'q'},{'id':'2','a':'p','b':'p'}],'old':[{'id':'2'},{'id':'1'}]"));
        String flat = "{'id':%d}^{'id':%1$d,'a':'%s','b':'z','__op':'%s','__deleted':'%b','__file':'b.1','__pos':%d}";
        feed(
                "flat",
                "debezium-json",
                flat.formatted(1, "gone", "c", false, 4),
                flat.formatted(2, "here", "c", false, 5),
                flat.formatted(1, "gone", "d", true, 6),
                flat.formatted(1, "gone", "c", false, 4));
        define(sources.toString() + tables);

        silt("run", "--once").exits(0);

        assertThat(rows(Stream.of("ogg", "maxwell", "canal", "flat")
                        .map("SELECT '%1$s', * EXCEPT (__cdc) FROM %1$s"::formatted)
                        .collect(Collectors.joining(" UNION ALL "))))
                .containsExactlyInAnyOrder(
                        "ogg,1,new,kept", "maxwell,2,x,y", "canal,2,p,p", "canal,3,q,q", "flat,2,here,z");
    }

    private void feed(String name, String format, String... messages) {
        String own = broker.newTopic();
        SharedBroker.send(
                broker.address(),
                own,
                Stream.of(messages).map(json -> json.replace('\'', '"')).toList());
        sources.append("  %s: {kafka: {topic: %s, format: %s}}\n".formatted(name, own, format));
        tables.append("  %1$s: {apply_changes: {from: %1$s}}\n".formatted(name));
    }
}
