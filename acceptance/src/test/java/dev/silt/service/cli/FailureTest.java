package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FailureTest extends Workspace {
    @Test
    void aBadRecordStopsOneTableAndGoesToTheQuarantineOfAnother() throws IOException {
        define("""
                tables:
                  strict: {apply_changes: $CITIES}}
                  lenient: {apply_changes: $CITIES, on_bad_record: quarantine}}
                """);
        send(city(1, "Oslo", 1), "{broken", city(2, "Lima", 1));

        assertThat(silt("run", "--once").exits(1).err())
                .contains("strict failed", topic, "partition 0", "offset 1", "quarantine");
        assertThat(status("strict").get("state").asText()).isEqualTo("failed");
        assertThat(status("strict").get("last_error").asText()).contains("offset 1");
        assertThat(status("strict").get("lag").asInt()).isGreaterThanOrEqualTo(2);
        assertThat(status("lenient").get("rows").asInt()).isEqualTo(2);
        assertThat(silt("status").exits(0).out())
                .containsPattern("lenient +stopped +2 +0 ")
                .contains("Last error of strict");

        Files.writeString(file, Files.readString(file).replace("ts}}", "ts, on_bad_record: quarantine}}"));
        silt("run", "--once").exits(0);
        assertThat(
                        rows(
                                "SELECT (SELECT count(*) FROM strict), (SELECT count(*) FROM strict_quarantine), (SELECT count(*) FROM lenient_quarantine)"))
                .containsExactly("2,1,1");
        assertThat(status("strict").get("last_error").isNull()).isTrue();
    }

    @Test
    void aTableThatCannotBeWrittenIsTriedAgain() throws IOException {
        define("tables: {towns: {apply_changes: $CITIES}}}");
        Path obstacle =
                Files.createFile(Files.createDirectories(folder.resolve("lake")).resolve("towns"));
        send(city(1, "Oslo", 1));
        try (Invocation run = silt("run")) {
            run.wordAfter("is opened again in");
            Files.delete(obstacle);
            awaitStatus("towns", "rows", 1);
            run.stop().exits(0);
        }
    }

    @Test
    void aRestoredTableStopsUntilItIsResumed() throws IOException {
        define("""
                tables:
                  towns: {apply_changes: $CITIES}}
                  other: {apply_changes: $CITIES}}
                """);
        send(city(1, "Oslo", 1));
        try (Invocation run = silt("run")) {
            awaitStatus("towns", "rows", 1);
            long version = status("towns").get("version").asLong();
            send(city(2, "Lima", 1));
            awaitStatus("towns", "rows", 2);
            assertThat(silt("resume", "towns").exits(2).err()).contains("is running");

            silt("sql", "--write", "RESTORE TABLE towns TO VERSION AS OF " + version)
                    .exits(0);
            send(city(3, "Pune", 1));
            awaitStatus("towns", "state", "failed");
            assertThat(status("towns").get("last_error").asText()).contains("resume");

            silt("resume", "towns").exits(0);
            awaitStatus("towns", "rows", 3);
            run.stop().exits(0);
        }
    }

    @Test
    void stateFolderMayBeDeletedUnderARun() throws IOException {
        define("tables: {towns: {apply_changes: $CITIES}}}");
        send(city(1, "Oslo", 1));
        try (Invocation run = silt("run")) {
            awaitStatus("towns", "rows", 1);
            Files.move(folder.resolve(".silt"), folder.resolve("gone"));
            send(city(1, "Rome", 2), city(2, "Bern", 1));
            awaitStatus("towns", "rows", 2);
            awaitStatus("towns", "state", "running");
            run.stop().exits(0);
        }
        assertThat(rows("SELECT id, city FROM towns")).containsExactlyInAnyOrder("1,Rome", "2,Bern");
    }
}
