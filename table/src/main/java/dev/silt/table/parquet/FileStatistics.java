package dev.silt.table.parquet;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Turns a Parquet footer's statistics into Delta's. Readers take a statistic that is left out as unknown. */
final class FileStatistics {
    /** Delta's default for dataSkippingNumIndexedCols, in which an array or a map counts as one. */
    private static final int INDEXED_COLUMNS = 32;

    private static final JsonFactory JSON = new JsonFactory();

    private final Map<List<String>, Statistics<?>> columns = new HashMap<>();
    private final Map<String, Object> minValues = new LinkedHashMap<>();
    private final Map<String, Object> maxValues = new LinkedHashMap<>();
    private final Map<String, Object> nullCount = new LinkedHashMap<>();
    private int leaves;

    private FileStatistics(List<BlockMetaData> rowGroups) {
        for (BlockMetaData rowGroup : rowGroups) {
            for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
                columns.computeIfAbsent(
                                chunk.getPath().toList(), path -> Statistics.createStats(chunk.getPrimitiveType()))
                        .mergeStatistics(chunk.getStatistics());
            }
        }
    }

    static String json(StructType schema, long rows, List<BlockMetaData> rowGroups) throws IOException {
        FileStatistics statistics = new FileStatistics(rowGroups);
        statistics.collect(schema, List.of(), statistics.minValues, statistics.maxValues, statistics.nullCount);
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text).enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)) {
            json.writeStartObject();
            json.writeNumberField("numRecords", rows);
            write(json, "minValues", statistics.minValues);
            write(json, "maxValues", statistics.maxValues);
            write(json, "nullCount", statistics.nullCount);
            json.writeBooleanField("tightBounds", true);
            json.writeEndObject();
        }
        return text.toString();
    }

    private void collect(
            StructType struct,
            List<String> parent,
            Map<String, Object> minimums,
            Map<String, Object> maximums,
            Map<String, Object> nulls) {
        for (StructField field : struct.fields()) {
            String name = field.name();
            List<String> path = new ArrayList<>(parent);
            path.add(name);
            if (field.dataType() instanceof StructType nested) {
                collect(nested, path, child(minimums, name), child(maximums, name), child(nulls, name));
                continue;
            }
            Statistics<?> column = columns.get(path);
            if (leaves++ < INDEXED_COLUMNS && column != null) {
                nulls.put(name, column.getNumNulls());
                ColumnBounds.of(field.dataType(), column).ifPresent(bounds -> {
                    minimums.put(name, bounds.min());
                    maximums.put(name, bounds.max());
                });
            }
        }
    }

    private static Map<String, Object> child(Map<String, Object> parent, String name) {
        Map<String, Object> child = new LinkedHashMap<>();
        parent.put(name, child);
        return child;
    }

    private static void write(JsonGenerator json, String name, Object value) throws IOException {
        if (!(value instanceof Map<?, ?> fields)) {
            json.writeObjectField(name, value);
            return;
        }
        json.writeObjectFieldStart(name);
        for (Map.Entry<?, ?> field : fields.entrySet()) {
            if (!isHollow(field.getValue())) {
                write(json, (String) field.getKey(), field.getValue());
            }
        }
        json.writeEndObject();
    }

    private static boolean isHollow(Object value) {
        return value instanceof Map<?, ?> fields && fields.values().stream().allMatch(FileStatistics::isHollow);
    }
}
