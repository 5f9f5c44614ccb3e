package dev.silt.ingest.format;

import dev.silt.spec.model.KafkaSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Warns of columns that were inferred as text and look like Debezium's base64 decimals, whose scale is not sent. */
final class EncodedColumns {
    private static final Logger LOG = LoggerFactory.getLogger(EncodedColumns.class);

    /** Sixteen bytes hold the widest decimal that a table can. */
    private static final Pattern BASE64 =
            Pattern.compile("(?=.{4,24}$)([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?");

    private final KafkaSource source;
    private final Set<String> named = new HashSet<>();

    EncodedColumns(KafkaSource source) {
        this.source = source;
    }

    /** Returns the columns that are newly suspect, in a run that has made the inferred schema grow. */
    List<String> warnOfNew(List<Decoded> run, StructType inferred) {
        List<InternalRow> rows = new ArrayList<>();
        for (Decoded decoded : run) {
            if (decoded instanceof Event event && event.shape().schema().equals(inferred)) {
                rows.add(event.content().values().row());
            }
        }
        StructField[] columns = inferred.fields();
        List<String> suspects = IntStream.range(0, columns.length)
                .filter(ordinal -> columns[ordinal].dataType() instanceof StringType && looksEncoded(rows, ordinal))
                .mapToObj(ordinal -> columns[ordinal].name())
                .filter(named::add)
                .toList();
        if (!suspects.isEmpty()) {
            LOG.warn(
                    "Source {} has no schema, so {} are stored as text although they look like base64. If they are"
                            + " decimals, declare the source's schema, or set Debezium's decimal.handling.mode=string.",
                    source.name(),
                    suspects);
        }
        return suspects;
    }

    private static boolean looksEncoded(List<InternalRow> rows, int ordinal) {
        boolean padded = false;
        for (InternalRow row : rows) {
            if (!row.isNullAt(ordinal)) {
                String text = row.getUTF8String(ordinal).toString();
                if (!BASE64.matcher(text).matches()) {
                    return false;
                }
                padded |= text.endsWith("=");
            }
        }
        return padded;
    }
}
