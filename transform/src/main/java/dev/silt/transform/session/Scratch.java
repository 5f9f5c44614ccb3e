package dev.silt.transform.session;

import dev.silt.core.error.UserError;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.storage.DiskBlockManager;
import org.jspecify.annotations.Nullable;

/**
 * The folder for the shuffles and spills of this process. Spark empties it on exit. What a killed process left is deleted
 * by the next one that finds itself alone.
 */
public final class Scratch {
    static final String SETTING = "spark.local.dir";

    /** Open for the life of the process, which holds a shared lock through it. */
    private static @Nullable FileChannel users;

    private Scratch() {}

    /** Deletes what killed processes have left, unless another process uses the folder. */
    public static void sweep(Path stateDir) {
        if (Files.exists(stateDir.resolve("spark"))) {
            claim(stateDir);
        }
    }

    /** Spark makes each folder of its blocks once, and would fail for good after {@code state_dir} is deleted. */
    static void restore(SparkContext context) {
        DiskBlockManager blocks = context.env().blockManager().diskBlockManager();
        for (File root : blocks.localDirs()) {
            if (ArrayUtils.getLength(root.list()) < blocks.subDirsPerLocalDir()) {
                // Where one cannot be made, Spark's own error tells more.
                IntStream.range(0, blocks.subDirsPerLocalDir())
                        .forEach(number -> new File(root, "%02x".formatted(number)).mkdirs());
            }
        }
    }

    static synchronized Path claim(Path stateDir) {
        Path folder = stateDir.resolve("spark");
        if (users != null) {
            return folder;
        }
        try {
            Files.createDirectories(stateDir);
            FileChannel lock = FileChannel.open(
                    stateDir.resolve("spark.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            try (var alone = lock.tryLock()) {
                if (alone != null) {
                    FileUtils.deleteQuietly(folder.toFile());
                }
            }
            lock.lock(0, Long.MAX_VALUE, true);
            users = lock;
            return Files.createDirectories(folder);
        } catch (IOException failure) {
            throw new UserError(
                    "Cannot write Spark's scratch files in " + stateDir + ": " + failure,
                    "Set state_dir, or " + SETTING + " in spark.properties, to a folder that Silt may write.",
                    failure);
        }
    }
}
