package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.apply.Applier;
import dev.silt.apply.control.ControlFiles;
import dev.silt.apply.control.Digester;
import dev.silt.apply.control.Erasure;
import dev.silt.apply.control.Erasures;
import dev.silt.service.erase.Completion;
import dev.silt.spec.PipelineLoader;
import dev.silt.spec.model.Pipeline;
import dev.silt.table.storage.TableFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random events, erasures, crashes and rebuilds. A table must be as if the erased keys had never had an event. */
class ErasePropertyTest extends EraseWorkspace {
    private static final int PEOPLE = 8;
    private static final int STEPS = 6;
    private static final Set<String> WRITES = Set.of("create", "put", "putIfAbsent", "delete", "deleteFolder");

    private record Row(int person, @Nullable String city, int ts) {
        String text() {
            return "%s %s %d".formatted(nameOf(person), city == null ? "-" : city, ts);
        }
    }

    private final List<Row> events = new ArrayList<>();
    private final Set<Integer> erased = new TreeSet<>();

    private static String nameOf(int person) {
        return "person" + person + "q";
    }

    @ParameterizedTest
    @CsvSource({"1, scd1", "2, scd2", "3, log", "4, scd1", "5, scd2", "6, log"})
    void aTableEqualsItsModel(long seed, String kind) throws IOException {
        Random random = new Random(seed);
        definePeople("t: {%s, properties: {delta.checkpointInterval: 3, delta.enableChangeDataFeed: %s}%s}"
                .formatted(
                        kind.equals("log")
                                ? "streaming: SELECT * FROM STREAM(people)"
                                : "apply_changes: {$PEOPLE, scd_type: " + kind.charAt(3) + "}",
                        seed % 2 == 0,
                        seed > 3 ? ", partition_by: city" : ""));
        List<Integer> times = new ArrayList<>(IntStream.range(0, 1000).boxed().toList());
        Collections.shuffle(times, random);
        for (int step = 0; step < STEPS; step++) {
            List<Row> rows =
                    Stream.generate(() -> randomRow(random, times)).limit(6).toList();
            events.addAll(rows);
            arrive(rows.stream().map(Row::text).toArray(String[]::new));
            (random.nextInt(6) == 0 ? update("--full-refresh", "t") : update()).exits(0);
            if (step % 3 == 1) {
                eraseOne(rows.get(0).person(), random);
            } else if (random.nextInt(4) == 0) {
                PathUtils.deleteDirectory(folder.resolve(".silt"));
            }
            assertThat(stored("t", "email", "city", kind.equals("scd2") ? "__START_AT" : "ts"))
                    .as("after step %d", step)
                    .containsExactlyInAnyOrderElementsOf(expected(kind));
            if (step % 3 == 1 || step == STEPS - 1) {
                for (int person : erased) {
                    assertThat(filesWith(nameOf(person)))
                            .as("after step %d", step)
                            .isEmpty();
                }
            }
        }
    }

    @Test
    void aCrashAtAnyWriteIsCompletedLater() throws IOException {
        definePeople(
                "t: {apply_changes: {$PEOPLE, scd_type: 2}, partition_by: city, properties: {delta.enableChangeDataFeed: true}}");
        arrive("zelda zeldaville 1", "ann Oslo 1");
        update().exits(0);
        arrive("zelda Oslo 2", "zelda - 3", "ann Oslo 2");
        update().exits(0);
        order("zelda");
        Path lake = folder.resolve("lake");
        PathUtils.copyDirectory(lake, folder.resolve("before"));

        int writes = 0;
        for (; !completesWithin(writes); writes++) {
            assertThat(stored("t", "email", "ts"))
                    .as("after %d writes", writes)
                    .contains("ann@x.org 2")
                    .doesNotHaveDuplicates();
            assertThat(completesWithin(Integer.MAX_VALUE)).isTrue();
            assertThat(filesWith(SECRET)).as("after %d writes", writes).isEmpty();
            assertThat(stored("t", "email", "ts")).containsExactly("ann@x.org 1", "ann@x.org 2");
            PathUtils.deleteDirectory(lake);
            PathUtils.copyDirectory(folder.resolve("before"), lake);
        }
        assertThat(writes).isGreaterThan(10);
    }

    private Row randomRow(Random random, List<Integer> times) {
        int person = random.nextInt(PEOPLE);
        String city =
                Arrays.asList(null, "Oslo", "Lima", nameOf(person) + "ville").get(random.nextInt(4));
        return new Row(person, city, times.remove(times.size() - 1));
    }

    private void eraseOne(int person, Random random) {
        String condition = "email = '" + nameOf(person) + "@x.org'";
        erased.add(person);
        int way = random.nextInt(3);
        if (way > 0) {
            order(nameOf(person));
            completesWithin(random.nextInt(15));
        }
        (way == 2 ? update() : silt("erase", "t", "--where", condition)).exits(0);
    }

    /** As {@code erase} does before it touches a file. */
    private void order(String name) {
        Erasures erasures =
                new Erasures(TableFolder.local(folder.resolve("lake").resolve(ControlFiles.FOLDER)), "t");
        UUID digest = new Digester(erasures.salt()).ofKey(List.of(name + "@x.org"));
        erasures.add(new Erasure(0, List.of("email"), List.of("email", "city", "ts"), Set.of(digest), Set.of()));
    }

    /** Storage is dead after so many writes. */
    private boolean completesWithin(int writes) {
        AtomicInteger left = new AtomicInteger(writes);
        Pipeline pipeline = PipelineLoader.load(file, null, Map.of());
        try (Applier applier = new Applier(
                name -> dying(TableFolder.at(pipeline.storage().resolve(name)), left), pipeline.stateDir(), clock)) {
            new Completion(pipeline, applier).resume(pipeline.table("t").orElseThrow(), "t");
            return true;
        } catch (UncheckedIOException crash) {
            assertThat(crash).hasRootCauseMessage("crash");
            return false;
        }
    }

    private static TableFolder dying(TableFolder real, AtomicInteger left) {
        return (TableFolder) Proxy.newProxyInstance(
                TableFolder.class.getClassLoader(), new Class<?>[] {TableFolder.class}, (proxy, method, arguments) -> {
                    if (WRITES.contains(method.getName()) && left.getAndDecrement() <= 0) {
                        throw new IOException("crash");
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException failure) {
                        throw failure.getCause();
                    }
                });
    }

    private List<String> expected(String kind) {
        List<Row> kept = events.stream()
                .filter(row -> !erased.contains(row.person()))
                .sorted(Comparator.comparingInt(Row::person).thenComparingInt(Row::ts))
                .toList();
        return IntStream.range(0, kept.size())
                .filter(i -> kind.equals("log") || kept.get(i).city() != null)
                .filter(i -> !kind.equals("scd1")
                        || i + 1 == kept.size()
                        || kept.get(i + 1).person() != kept.get(i).person())
                .mapToObj(kept::get)
                .map(row -> nameOf(row.person()) + "@x.org " + row.city() + " " + row.ts())
                .toList();
    }
}
