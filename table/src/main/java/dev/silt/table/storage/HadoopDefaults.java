package dev.silt.table.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.JobConf;

/** Each of Spark's scans copies and compresses all of Hadoop's settings, of which two thirds describe YARN and MapReduce clusters. */
public final class HadoopDefaults {
    private static final List<String> UNUSED = List.of("yarn-default.xml", "mapred-default.xml");

    private HadoopDefaults() {}

    public static void dropUnused(Configuration settings) {
        // Loading the file systems, or JobConf, makes every configuration read its defaults again. So both come first.
        try {
            FileSystem.getFileSystemClass("file", settings);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        JobConf loaded = new JobConf(settings);
        for (Map.Entry<String, String> setting : loaded) {
            if (Stream.ofNullable(loaded.getPropertySources(setting.getKey()))
                    .flatMap(Stream::of)
                    .anyMatch(UNUSED::contains)) {
                settings.unset(setting.getKey());
            }
        }
    }
}
