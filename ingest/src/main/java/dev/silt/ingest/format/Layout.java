package dev.silt.ingest.format;

import dev.silt.core.change.RowShape;
import dev.silt.ingest.json.Fields;
import dev.silt.ingest.value.RowReader;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One way of reading a source's rows, and the shape that it gives them. */
final class Layout {
    private final RowReader rows;
    private final UnaryOperator<RowShape> canonical;
    private List<String> keyNames = List.of();
    private @Nullable RowShape shape;

    Layout(RowReader rows, UnaryOperator<RowShape> canonical) {
        this.rows = rows;
        this.canonical = canonical;
    }

    RowReader rows() {
        return rows;
    }

    RowShape shapeWith(List<String> names) {
        if (shape == null || !keyNames.equals(names)) {
            keyNames = names;
            shape = canonical.apply(new RowShape(
                    rows.schema(), names.stream().map(this::columnFor).toList()));
        }
        return shape;
    }

    private String columnFor(String keyName) {
        return Arrays.stream(rows.schema().fieldNames())
                .filter(column -> Fields.fold(column).equals(Fields.fold(keyName)))
                .findFirst()
                .orElse(keyName);
    }
}
