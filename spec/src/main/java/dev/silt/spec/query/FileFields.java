package dev.silt.spec.query;

import static dev.silt.core.expression.Scala.seq;
import static java.util.Objects.requireNonNull;

import dev.silt.core.change.SourceMetadata;
import dev.silt.core.storage.StoragePath;
import dev.silt.spec.model.FileSource;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubstringIndex;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** The names that Databricks has for the fields of a file's {@code _metadata}. A query gets those that it uses. */
final class FileFields {
    private FileFields() {}

    static Expression addTo(Attribute metadata, FileSource source, Set<String> words) {
        Map<String, Expression> fields = new LinkedHashMap<>();
        String[] names = SourceMetadata.FILE.type().fieldNames();
        for (int ordinal = 0; ordinal < names.length; ordinal++) {
            fields.put(names[ordinal], new GetStructField(metadata, ordinal, Option.apply(names[ordinal])));
        }
        Expression file = requireNonNull(fields.get("file"));
        if (words.contains("file_path")) {
            fields.put("file_path", pathOf(file, source.path()));
        }
        if (words.contains("file_name")) {
            fields.put("file_name", new SubstringIndex(file, text("/"), new Literal(-1, DataTypes.IntegerType)));
        }
        if (words.contains("file_modification_time")) {
            fields.put("file_modification_time", requireNonNull(fields.get("timestamp")));
        }
        return new CreateNamedStruct(seq(fields.entrySet().stream()
                .flatMap(field -> Stream.of(text(field.getKey()), field.getValue()))
                .toList()));
    }

    /** Loading a pipeline asks no object store, so there the file's name tells a source that is one file. */
    private static Expression pathOf(Expression file, StoragePath source) {
        Expression whole = text(source.toString());
        Expression below = new Concat(seq(List.of(text(source + "/"), file)));
        if (source.isLocal()) {
            return Files.isRegularFile(source.toPath())
                    ? new Concat(seq(List.of(text(source.parent() + "/"), file)))
                    : below;
        }
        return source.name().contains(".") ? new If(new EqualTo(file, text(source.name())), whole, below) : below;
    }

    private static Expression text(String value) {
        return new Literal(UTF8String.fromString(value), DataTypes.StringType);
    }
}
