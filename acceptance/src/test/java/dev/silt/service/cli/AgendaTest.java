package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.service.logs.Console;
import dev.silt.service.trigger.Agenda;
import dev.silt.service.trigger.Agenda.Outcome;
import dev.silt.spec.PipelineLoader;
import dev.silt.table.log.DeltaLog;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** When updates are due. A new agenda stands for a restart. */
class AgendaTest extends ClockedWorkspace {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void missedTimesAreMadeUpOnceAndNoneIsLostToALongUpdate() throws IOException {
        Agenda agenda = agenda("{cron: 0 6 * * *, time_zone: Asia/Tokyo}");
        complete(agenda);
        assertThat(restarted().next()).contains(Instant.parse("2030-01-01T21:00:00Z"));

        pass(Duration.ofDays(9));
        agenda = restarted();
        complete(agenda);
        assertThat(agenda.next()).contains(Instant.parse("2030-01-10T21:00:00Z"));

        pass(Duration.ofHours(2));
        Agenda.Turn slow = agenda.begin();
        pass(Duration.ofHours(49));
        slow.end(Outcome.COMPLETED);
        complete(agenda);
        assertThat(agenda.next()).contains(Instant.parse("2030-01-13T21:00:00Z"));
    }

    @Test
    void aRestartRepeatsOnlyAnUpdateThatDidNotComplete() throws IOException {
        Agenda agenda = agenda("1h");
        complete(agenda);
        Instant success = clock.instant();
        pass(Duration.ofHours(1));

        Agenda.Turn turn = agenda.begin();
        assertThat(restarted().isDue()).isTrue();
        turn.end(Outcome.FAILED);
        assertThat(agenda.isDue()).isFalse();
        agenda = restarted();
        assertThat(agenda.lastSuccess()).contains(success);
        complete(agenda);

        pass(MINUTE);
        agenda.beginPart().end(Outcome.COMPLETED);
        assertThat(restarted().next()).contains(success.plus(Duration.ofHours(2)));

        pass(Duration.ofDays(-400));
        assertThat(restarted().next()).contains(clock.instant().plus(Duration.ofHours(1)));
    }

    @Test
    void onlyAFileThatAFlowWouldReadArrives() throws IOException {
        Agenda agenda = agenda("{file_arrival: landing}");
        land("landing/_hidden.json", "{}");
        land("landing/1.json.part", "{}");
        land("landing/empty.json");
        assertThat(nextAfterALook(agenda)).isEmpty();

        landRow(1);
        assertThat(nextAfterALook(agenda)).isPresent();
        Agenda.Turn turn = agenda.begin();
        land("landing/deep/2.json", "{}");
        assertThat(nextAfterALook(agenda)).isPresent();
        turn.end(Outcome.COMPLETED);

        agenda = restarted();
        complete(agenda);
        Files.delete(folder.resolve("landing/1.json"));
        assertThat(nextAfterALook(agenda)).isEmpty();
        assertThat(restarted().next()).isEmpty();
    }

    @Test
    void anUpdateWaitsForAllForQuietAndForItsDistanceFromTheLast() throws IOException {
        Agenda agenda = agenda(
                "{file_arrival: [landing, done/], condition: all, wait_after_last_change: 1m, min_time_between_triggers: 10m}");
        landRow(1);
        assertThat(nextAfterALook(agenda)).isEmpty();
        land("done/1", "done");
        assertThat(nextAfterALook(agenda)).contains(clock.instant().plus(MINUTE));
        pass(Duration.ofSeconds(59));
        landRow(2);
        assertThat(nextAfterALook(agenda)).contains(clock.instant().plus(MINUTE));
        pass(MINUTE);
        complete(agenda);

        land("done/2", "done");
        agenda = restarted();
        assertThat(agenda.next()).isEmpty();
        landRow(3);
        assertThat(nextAfterALook(agenda)).contains(clock.instant().plus(MINUTE.multipliedBy(10)));
    }

    @Test
    void onlyAChangeOfRowsUpdatesATable() throws IOException {
        Agenda agenda = agenda("{table_update: theirs/log}");
        Path downstream = file;
        file = folder.resolve("upstream.yaml");
        Files.writeString(file, "name: upstream\nstorage: theirs\n" + LOG);
        update().exits(0);
        assertThat(nextAfterALook(agenda)).isEmpty();

        for (int id = 1; id <= 2; id++) {
            landRow(id);
            update().exits(0);
            assertThat(nextAfterALook(agenda)).isPresent();
            complete(agenda);
        }
        update().exits(0);
        silt("sql", "OPTIMIZE log", "--write").exits(0);
        assertThat(DeltaLog.latest(TableFolder.local(folder.resolve("theirs/log")))
                        .orElseThrow()
                        .files())
                .hasSize(1);
        assertThat(nextAfterALook(agenda)).isEmpty();

        // The new table has fewer versions than the old.
        PathUtils.deleteDirectory(folder.resolve("theirs"));
        update().exits(0);
        file = downstream;
        assertThat(restarted().isDue()).isTrue();
    }

    private Agenda agenda(String trigger) throws IOException {
        defineOffline(LOG + "trigger: " + trigger);
        return restarted();
    }

    private Agenda restarted() {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        Agenda agenda =
                new Agenda(PipelineLoader.load(file, null, Map.of()), false, new Console(nowhere, nowhere), clock);
        assertThat(agenda.look()).isEmpty();
        return agenda;
    }

    private static Optional<Instant> nextAfterALook(Agenda agenda) {
        assertThat(agenda.look()).isEmpty();
        return agenda.next();
    }

    private static void complete(Agenda agenda) {
        assertThat(agenda.isDue()).isTrue();
        agenda.begin().end(Outcome.COMPLETED);
        assertThat(agenda.isDue()).isFalse();
    }
}
