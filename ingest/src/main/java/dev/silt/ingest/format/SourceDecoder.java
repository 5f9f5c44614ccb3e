package dev.silt.ingest.format;

import dev.silt.core.change.RowShape;
import dev.silt.core.change.SourceRecord;
import dev.silt.core.change.TableName;
import dev.silt.ingest.framing.Framing;
import dev.silt.spec.model.Format;
import dev.silt.spec.model.KafkaSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decodes the messages that others have written, whose schema is embedded, declared or inferred. */
public final class SourceDecoder implements RunDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(SourceDecoder.class);

    private final KafkaSource source;
    private final Layouts layouts;
    private final MessageDecoder messages;
    private final EncodedColumns encodedColumns;
    private final Set<String> announcedOrders = new HashSet<>();

    public SourceDecoder(KafkaSource source) {
        this(source, Framing.of(source), new HashMap<>());
    }

    SourceDecoder(KafkaSource source, Framing framing, Map<TableName, List<String>> definedKeys) {
        this.source = source;
        this.messages = MessageDecoder.of(source, framing, definedKeys);
        this.layouts = messages.layouts;
        this.encodedColumns = new EncodedColumns(source);
    }

    @Override
    public boolean admit(Optional<RowShape> known) {
        if (known.isEmpty()) {
            return true;
        }
        boolean admitted = layouts.adopt(known.get().schema());
        if (admitted) {
            messages.assumeKey(known.get().keyColumns());
        }
        return admitted;
    }

    /**
     * Decodes a run that is about to be delivered. If it makes the inferred schema grow, the schema first takes in all
     * that is {@code inHand}, since a type is free to change only until a table has it.
     */
    @Override
    public List<Decoded> decode(List<SourceRecord> run, Supplier<Stream<SourceRecord>> inHand) {
        boolean firstRows = !messages.sawRow();
        int growthsBefore = layouts.growths();
        int growths = growthsBefore;
        List<Decoded> decoded = decodeEach(run);
        while (growths != layouts.growths()) {
            growths = layouts.growths();
            inHand.get().forEach(messages::decode);
            decoded = decodeEach(run);
        }
        // The rest of the run may have shown the key, the schema or the form of a decimal that a message lacked.
        for (int index = 0; index < decoded.size(); index++) {
            if (firstRows || decoded.get(index) instanceof Decoded.Rejected) {
                decoded.set(index, messages.decode(run.get(index)));
            }
        }
        if (growths != growthsBefore && source.format() == Format.DEBEZIUM_JSON) {
            encodedColumns.warnOfNew(decoded, layouts.of(null).rows().schema());
        }
        layouts.markDelivered();
        announceOrder(decoded);
        return decoded;
    }

    Decoded decode(SourceRecord record) {
        return messages.decode(record);
    }

    private List<Decoded> decodeEach(List<SourceRecord> run) {
        List<Decoded> decoded = new ArrayList<>(run.size());
        for (SourceRecord record : run) {
            decoded.add(messages.decode(record));
        }
        return decoded;
    }

    private void announceOrder(List<Decoded> run) {
        if (!source.format().carriesChanges()) {
            return;
        }
        run.stream()
                .flatMap(decoded -> decoded instanceof Event event ? Stream.of(event) : Stream.empty())
                .findFirst()
                .map(event -> Optional.ofNullable(event.content().position())
                        .map(position -> position.connector().order())
                        .orElse("arrival, because its messages carry no usable log position"))
                .filter(announcedOrders::add)
                .ifPresent(order -> LOG.info(
                        "Source {}{} is ordered by {}",
                        source.name(),
                        source.table() == null ? "" : ", table " + source.table() + ",",
                        order));
    }
}
