package dev.silt.apply.write;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.batch.Event;
import dev.silt.apply.batch.Rejection;
import dev.silt.apply.layout.Image;
import dev.silt.apply.layout.Layout;
import dev.silt.apply.store.EntryCodec;
import dev.silt.core.expression.EvaluationError;
import dev.silt.core.expression.Projection;
import dev.silt.scd.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Brings events that were made before the table last grew into its current layout. */
final class Relayout {
    private final EntryCodec codec;
    private final Layout target;
    private final Map<Layout, Projection> conversions = new HashMap<>();

    Relayout(EntryCodec codec) {
        this.codec = codec;
        this.target = codec.layout();
    }

    /** An event with a value that the wider type cannot hold exactly goes to {@code rejections}. */
    Event[] apply(List<Event> events, List<Rejection> rejections) {
        List<Event> current = new ArrayList<>(events.size());
        for (Event event : events) {
            try {
                current.add(
                        event.layout().equals(target)
                                        || event.layout().columns().equals(target.columns())
                                ? event
                                : convert(event));
            } catch (EvaluationError unfit) {
                rejections.add(event.reject(String.valueOf(unfit.getMessage())));
            }
        }
        return current.toArray(new Event[0]);
    }

    private Event convert(Event event) {
        Layout from = event.layout();
        Entry<Image> entry = event.entry();
        Image values = entry.values();
        UnsafeRow row = conversions
                .computeIfAbsent(from, layout -> Projection.converting(layout.columns(), target.columns()))
                .apply(
                        values != null
                                ? values.row()
                                : from.newKeyCodec()
                                        .toRow(event.key(), from.columns().length()));
        Entry<Image> converted = values == null
                ? entry
                : Entry.upsert(entry.sequence(), new Image(row.copy()), target.extend(entry.unset(), from.cellCount()));
        return event.in(target, requireNonNull(codec.keys().of(row)), converted);
    }
}
