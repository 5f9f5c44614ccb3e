package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.silt.core.storage.StoragePath;
import dev.silt.table.storage.Minio;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Pausing and erasing beside a run whose storage is in MinIO. */
class EraseOnS3Test extends EraseWorkspace {
    private final StoragePath bucket = Minio.shared().newBucket();

    @Test
    void noObjectHoldsAnErasedValue() throws IOException {
        definePeople("""
                users:
                  apply_changes: {$PEOPLE, scd_type: 2, on_bad_record: quarantine}
                  partition_by: city
                  properties: {delta.checkpointInterval: 2}
                towns: {materialized: "SELECT city, count(DISTINCT email) AS n FROM users GROUP BY city", incremental: require}
                """);
        Files.writeString(
                file,
                Files.readString(file).replace("storage: lake", "storage: " + bucket.text() + "/lake") + "hadoop: "
                        + new JsonMapper().writeValueAsString(bucket.hadoop()));
        arrive("zelda zeldaville 1", "ann Oslo 1", "{\"email\": \"zelda@x.org\", broken");
        try (Invocation run = silt("run")) {
            awaitStatus("towns", "rows", 2);
            arrive("zelda Oslo 2");
            awaitStatus("users", "rows", 3);
            silt("pause", "users").exits(0);
            arrive("zelda zeldaburg 3", "bob Lima 1", "cy Rome 1");
            assertThat(String.join("\n", objectsWithSecret())).contains("city=zeldaville", "quarantine", "helpers");

            erase("users", IS_ZELDA);
            assertThat(status("users").get("state").asText()).isEqualTo("paused");
            assertThat(status("users").get("rows").asInt()).isEqualTo(1);
            silt("resume", "users").exits(0);
            awaitStatus("towns", "rows", 3);
            silt("erase", "towns").exits(0);
            run.stop().exits(0);
        }
        assertThat(objectsWithSecret()).isEmpty();
        update("--full-refresh", "users").exits(0);
        assertThat(rows("SELECT * FROM towns")).containsExactlyInAnyOrder("Oslo,1", "Lima,1", "Rome,1");
        assertThat(objectsWithSecret()).isEmpty();
    }

    private List<String> objectsWithSecret() throws IOException {
        Path copy = Files.createTempDirectory(folder, "bucket");
        download(TableFolder.at(bucket), "lake", copy);
        return FileSearch.find(SECRET, copy, folder.resolve(".silt"));
    }

    private static void download(TableFolder store, String path, Path copy) throws IOException {
        if (store.status(path).filter(TableFolder.FileStatus::isFolder).isPresent()) {
            Files.createDirectory(copy.resolve(path));
            for (String name : store.list(path + "/")) {
                download(store, path + "/" + name, copy);
            }
        } else {
            Files.write(copy.resolve(path), store.read(path).orElse(new byte[0]));
        }
    }
}
