package dev.silt.transform.session;

import dev.silt.spec.model.Pipeline;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.apache.spark.util.Utils;

/** The jars that a cluster's executors get: the classes of this process, and of the pipeline's functions. */
final class Shipment {
    /** The bulk of what every Spark has. Executors prefer their own jars, so to send one too many costs only time. */
    private static final String PART_OF_SPARK = "spark-(core|sql|sql-api|catalyst|common|network|unsafe)[-_]"
            + "|(scala-(library|reflect)|hadoop-client|rocksdbjni|icu4j|zstd-jni|snappy-java|leveldbjni|orc|json4s"
            + "|netty(?!-nio-client)|parquet-(column|hadoop|jackson)|jersey|hk2|curator|zookeeper|log4j|slf4j|arrow"
            + "|jakarta.*|jjwt|commons-(lang3|io|codec|compress|math3)|jackson-(core|databind|annotations))-";

    private static final String NOT_FOR_TASKS =
            "debezium-|connect-|kafka[-_]|prometheus-|org\\.eclipse\\.|hive-thrift-|wire-|kotlin-|proto-google-";

    private static final Pattern LEFT_OUT = Pattern.compile(PART_OF_SPARK + "|" + NOT_FOR_TASKS);

    private Shipment() {}

    /** Returns their addresses, which hold for the life of the process. */
    static List<String> prepare(Pipeline pipeline) {
        try {
            // Not in state_dir, which may be deleted under a run. Spark deletes it on exit.
            Path staged = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "silt-jars")
                    .toPath();
            return jars(staged, pipeline.spark().jars()).stream()
                    .map(jar -> jar.toUri().toString().replace(",", "%2C"))
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static List<Path> jars(Path staged, List<Path> functionJars) throws IOException {
        List<Path> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry);
            if (!entry.isEmpty() && Files.isDirectory(path)) {
                jars.add(pack(path, staged.resolve("classes-" + jars.size() + ".jar")));
            } else if (Files.isRegularFile(path)
                    && !LEFT_OUT.matcher(path.toFile().getName()).lookingAt()) {
                jars.add(path);
            }
        }
        // Spark serves jars by name alone, and an executor that joins later must not get one that was rebuilt
        // meanwhile.
        for (Path jar : functionJars) {
            jars.add(Files.copy(jar, staged.resolve("functions-" + jars.size() + ".jar")));
        }
        return jars;
    }

    private static Path pack(Path folder, Path jar) throws IOException {
        try (var out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)));
                Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                out.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                Files.copy(file, out);
            }
        }
        return jar;
    }
}
