package dev.silt.spec.model;

import static dev.silt.spec.model.Format.AVRO;
import static dev.silt.spec.model.Format.CSV;
import static dev.silt.spec.model.Format.JSON;
import static dev.silt.spec.model.Format.PARQUET;
import static dev.silt.spec.model.Format.TEXT;
import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** The options of each format of files. */
public final class FileOptions {
    private static final List<FileOption<?>> ALL = new ArrayList<>();

    public static final FileOption<Boolean> INFER_COLUMN_TYPES =
            declare("infer_column_types infer_schema", FileOptions::truth, JSON, CSV);
    public static final FileOption<StructType> SCHEMA_HINTS =
            declare("schema_hints", FileOptions::hints, JSON, CSV, PARQUET, AVRO);
    public static final FileOption<Charset> ENCODING =
            declare("encoding charset", FileOptions::charset, JSON, CSV, TEXT);
    public static final FileOption<Boolean> MULTI_LINE = declare("multi_line", FileOptions::truth, JSON, CSV);
    public static final FileOption<String> DATE_FORMAT = declare("date_format", FileOptions::timePattern, JSON, CSV);
    public static final FileOption<String> TIMESTAMP_FORMAT =
            declare("timestamp_format", FileOptions::timePattern, JSON, CSV);

    public static final FileOption<Boolean> WHOLE_TEXT = declare("whole_text", FileOptions::truth, TEXT);

    private FileOptions() {}

    /** What is wrong with these options, each as a sentence. */
    public static List<String> problems(Format format, Map<String, String> options) {
        List<FileOption<?>> known =
                all().filter(option -> option.formats().contains(format)).toList();
        Map<String, String> writtenAs = new HashMap<>();
        List<String> problems = new ArrayList<>();
        options.forEach((written, value) -> {
            FileOption<?> option = known.stream()
                    .filter(candidate -> candidate.isSpelled(written))
                    .findFirst()
                    .orElse(null);
            if (option == null) {
                if (!SparkOptions.isHarmless(written, value)) {
                    problems.add(
                            SparkOptions.objectionTo(written, value).orElseGet(() -> unknown(format, written, known)));
                }
                return;
            }
            String earlier = writtenAs.put(option.name(), written);
            if (earlier != null) {
                problems.add("'" + earlier + "' and '" + written + "' are the same option. Keep one of them.");
            }
            try {
                requireNonNull(option.parser().apply(value));
            } catch (IllegalArgumentException wrong) {
                problems.add("The option '" + written + "' cannot be '" + value + "'. " + wrong.getMessage());
            }
        });
        return problems;
    }

    /** Whether the option changes nothing for this format. Spark passes over those that belong to another. */
    public static boolean isIdle(Format format, String written, String value) {
        Optional<FileOption<?>> own =
                all().filter(option -> option.isSpelled(written)).findFirst();
        if (own.isPresent() && own.get().formats().contains(format)) {
            return false;
        }
        return SparkOptions.objectionTo(written, value).isPresent()
                ? SparkOptions.isHarmless(written, value)
                : own.isPresent();
    }

    private static Stream<FileOption<?>> all() {
        return Stream.concat(ALL.stream(), CsvOptions.ALL.stream());
    }

    private static String unknown(Format format, String written, List<FileOption<?>> known) {
        List<String> names = known.stream()
                .flatMap(option -> Stream.concat(Stream.of(option.name()), option.aliases().stream()))
                .toList();
        return "Format " + format.word() + " has no option '" + Spelling.shown(written) + "'. "
                + Spelling.suggest(written.replaceFirst("(?i)^cloudFiles\\.", ""), names);
    }

    /** Takes the option's name and then its aliases, parted by spaces. */
    static <T> FileOption<T> option(String names, Function<String, T> parser, Format... formats) {
        List<String> spellings = List.of(names.split(" ", -1));
        return new FileOption<>(spellings.get(0), spellings.subList(1, spellings.size()), Set.of(formats), parser);
    }

    private static <T> FileOption<T> declare(String names, Function<String, T> parser, Format... formats) {
        FileOption<T> option = option(names, parser, formats);
        ALL.add(option);
        return option;
    }

    static boolean truth(String text) {
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("Write true or false.");
        }
        return Boolean.parseBoolean(text);
    }

    private static StructType hints(String text) {
        try {
            return SchemaText.parse(text);
        } catch (IllegalArgumentException malformed) {
            throw String.valueOf(malformed.getMessage()).contains("near '.'")
                    ? new IllegalArgumentException(
                            "A hint types a whole column, so for a field write user STRUCT<born: DATE, name: STRING>.",
                            malformed)
                    : malformed;
        }
    }

    private static Charset charset(String text) {
        try {
            return Charset.forName(text);
        } catch (IllegalArgumentException unknown) {
            throw new IllegalArgumentException("Name an encoding, such as UTF-8 or windows-1252.", unknown);
        }
    }

    private static String timePattern(String text) {
        try {
            new DateTimeFormatterBuilder().appendPattern(text);
        } catch (IllegalArgumentException malformed) {
            throw new IllegalArgumentException("Write a pattern such as dd.MM.yyyy HH:mm:ss.", malformed);
        }
        if (!givesDates(text.replaceAll("'[^']*'", ""))) {
            throw new IllegalArgumentException(
                    "It cannot give a whole date or time. Case counts, as in dd.MM.yyyy HH:mm:ss, and hh needs an a for AM or PM.");
        }
        return text;
    }

    /** A pattern that never matches would leave day and month to the defaults, whatever order it shows. */
    private static boolean givesDates(String letters) {
        Predicate<String> has = part -> Pattern.compile(part).matcher(letters).find();
        boolean byMonthOrDayOfYear = has.test("[yu]") && has.test("[ML]") != has.test("D");
        boolean byWeek = has.test("Y") && has.test("w");
        boolean spoilsTime =
                has.test("[Hh]:?M") || (has.test("S") && !has.test("s")) || (has.test("[hK]") && !has.test("[aB]"));
        return (byMonthOrDayOfYear || byWeek) && !spoilsTime;
    }
}
