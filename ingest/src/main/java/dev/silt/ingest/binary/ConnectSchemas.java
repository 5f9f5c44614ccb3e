package dev.silt.ingest.binary;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Kafka Connect schemas, as its JSON converter writes them. Each call makes a new one. */
public final class ConnectSchemas {
    private ConnectSchemas() {}

    public static ObjectNode of(String type) {
        return JsonNodeFactory.instance.objectNode().put("type", type).put("optional", true);
    }

    public static ObjectNode named(String type, String logicalName) {
        return of(type).put("name", logicalName);
    }

    public static ObjectNode struct(String name) {
        ObjectNode struct = named("struct", name);
        struct.putArray("fields");
        return struct;
    }

    public static void addField(ObjectNode struct, String name, ObjectNode type) {
        struct.withArray("fields").add(type.put("field", name));
    }

    public static ObjectNode array(ObjectNode items) {
        return of("array").set("items", items);
    }

    public static ObjectNode map(ObjectNode keys, ObjectNode values) {
        return of("map").<ObjectNode>set("keys", keys).set("values", values);
    }

    /** A precision of 0 is one that is not known. */
    public static ObjectNode decimal(int precision, int scale) {
        ObjectNode decimal = named("bytes", "org.apache.kafka.connect.data.Decimal");
        decimal.putObject("parameters")
                .put("scale", Integer.toString(scale))
                .put("connect.decimal.precision", Integer.toString(precision));
        return decimal;
    }

    /** A column that cannot be typed, such as a recursive one. Whatever JSON is written for it is read as its text. */
    public static ObjectNode jsonText() {
        return named("string", "io.debezium.data.Json");
    }
}
