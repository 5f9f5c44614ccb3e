package dev.silt.ingest.protobuf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.silt.ingest.binary.ConnectSchemas;
import dev.silt.ingest.binary.Expansion;
import dev.silt.ingest.binary.Plan;
import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.protobuf.ProtoContainers.FieldWriter;
import dev.silt.ingest.protobuf.ProtoMessage.Field;
import dev.silt.ingest.protobuf.ProtoMessage.Label;
import dev.silt.ingest.protobuf.Slots.Again;
import dev.silt.ingest.protobuf.Slots.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Compiles one message type into a plan that goes from its binary form straight to JSON. */
final class ProtoCompiler {
    private final Expansion<ValueWriter> expansion = new Expansion<>();
    private final ProtoTypes types;

    ProtoCompiler(ProtoTypes types) {
        this.types = types;
    }

    Plan<ValueWriter> message(ProtoMessage message) {
        return expansion.named(
                message.name(),
                () -> fields(message),
                outer -> (bytes, span, output) -> outer.get().write(bytes, span, output));
    }

    private Plan<ValueWriter> fields(ProtoMessage message) {
        if (message.fields().isEmpty() && expansion.isWithinRow()) {
            return new Plan<>(ConnectSchemas.of("boolean"), (bytes, span, output) -> output.truth(true));
        }
        ObjectNode struct = ConnectSchemas.struct(message.name());
        List<Slot> slots = new ArrayList<>();
        List<FieldWriter> writers = new ArrayList<>();
        for (Field field : message.fields()) {
            Plan<FieldWriter> plan = field(field);
            ConnectSchemas.addField(struct, field.name(), plan.schema());
            slots.add(slotOf(field));
            writers.add(plan.writer());
        }
        expansion.countNames(slots.stream().map(Slot::name).toList());
        return new Plan<>(struct, ProtoContainers.message(slots, writers));
    }

    private Plan<FieldWriter> field(Field field) {
        if (field.label() != Label.REPEATED) {
            Plan<ValueWriter> plan = value(field);
            Label label = isMessage(field) && field.label() == Label.IMPLICIT ? Label.OPTIONAL : field.label();
            return new Plan<>(plan.schema(), ProtoContainers.single(label, plan.writer()));
        }
        if (isMessage(field) && types.isMapEntry(types.typeOf(field))) {
            return map(types.message(types.typeOf(field)).fields());
        }
        Plan<ValueWriter> item = expansion.nested(() -> value(field));
        return new Plan<>(ConnectSchemas.array(item.schema()), ProtoContainers.repeated(item.writer()));
    }

    private Plan<FieldWriter> map(List<Field> entry) {
        if (entry.size() != 2 || isMessage(entry.get(0))) {
            throw new BadMessage("it has a map entry that is not a scalar key and a value");
        }
        Plan<ValueWriter> key = value(entry.get(0));
        Plan<ValueWriter> value = expansion.nested(() -> value(entry.get(1)));
        return new Plan<>(
                ConnectSchemas.map(key.schema(), value.schema()),
                ProtoContainers.map(slotOf(entry.get(0)), key.writer(), slotOf(entry.get(1)), value.writer()));
    }

    private Plan<ValueWriter> value(Field field) {
        return expansion.of(() -> {
            if (ProtoScalars.wireOf(field.type()) != null) {
                return ProtoScalars.plan(field.type());
            }
            String type = types.typeOf(field);
            Map<Integer, String> names = types.enumeration(type);
            if (names != null) {
                expansion.countNames(names.values());
                return new Plan<>(ConnectSchemas.of("string"), ProtoScalars.enumeration(names));
            }
            return WellKnownTypes.contains(type)
                    ? WellKnownTypes.plan(type, field.parameters())
                    : message(types.message(type));
        });
    }

    private Slot slotOf(Field field) {
        Wire wire = ProtoScalars.wireOf(field.type());
        Again again = Again.REPLACES;
        if (isMessage(field)) {
            wire = field.group() ? Wire.GROUP : Wire.DELIMITED;
            again = Again.MERGES;
        }
        return new Slot(
                field.name(),
                field.number(),
                wire == null ? Wire.VARINT : wire,
                field.label() == Label.REPEATED ? Again.APPENDS : again,
                field.oneof());
    }

    private boolean isMessage(Field field) {
        return ProtoScalars.wireOf(field.type()) == null && types.enumeration(types.typeOf(field)) == null;
    }
}
