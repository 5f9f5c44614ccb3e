package dev.silt.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.Location;
import dev.silt.spec.model.Mask;
import dev.silt.spec.model.NamePattern;
import dev.silt.spec.model.TableChoice;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskTest {
    private final DatabaseServer server = PostgresServer.shared();
    private final Connector.BuiltIn database = server.newDatabase();

    private static Mask mask(String tables, String column, Mask.Action action) {
        return new Mask(new NamePattern(tables), column, action, new Location("pipeline.yaml", 9));
    }

    private static String hash(String text) {
        return Hashing.sha256()
                .hashString("pepper" + text, StandardCharsets.UTF_8)
                .toString();
    }

    private static void assertNoSecretIn(String topic) {
        assertThat(RawTopic.read(topic)).isNotEmpty().allSatisfy(record -> {
            assertThat(record.key() + record.value()).doesNotContain("secret");
            record.headers()
                    .forEach(header -> assertThat(new String(header.value(), StandardCharsets.UTF_8))
                            .doesNotContain("secret"));
        });
    }

    @Test
    void noPartOfAMessageHoldsAMaskedValue() throws SQLException {
        server.execute(
                database,
                "CREATE TABLE users (email TEXT PRIMARY KEY, ssn TEXT, age INT)",
                "ALTER TABLE users REPLICA IDENTITY FULL",
                "INSERT INTO users VALUES ('secret@a', 'secret 1', 30)");
        try (CaptureRig rig = new CaptureRig(CaptureRig.source(
                database, mask("public.users", "EMAIL", Mask.Action.HASH), mask("*", "ssn", Mask.Action.DROP)))) {
            rig.once();
            server.execute(
                    database, "UPDATE users SET age = 31", "UPDATE users SET email = 'secret@b'", "DELETE FROM users");
            assertThat(rig.once().log("users"))
                    .containsExactly(
                            "r [" + hash("secret@a") + ", 30]",
                            "upsert [" + hash("secret@a") + ", 31]",
                            "upsert [" + hash("secret@b") + ", 31]",
                            "delete [" + hash("secret@b") + ", 31]");
            assertNoSecretIn(rig.topic("users"));
        }
    }

    @ParameterizedTest
    @CsvSource({"public.users, the mask public.users.ssn matches no column", "*, may be the masked column ssn"})
    void aRenamedColumnStopsItsTableAloneUntilItIsMaskedAgain(String tables, String message) throws SQLException {
        server.execute(
                database,
                "CREATE TABLE users (id INT PRIMARY KEY, ssn TEXT)",
                "CREATE TABLE other (id INT PRIMARY KEY)");
        try (CaptureRig rig = new CaptureRig(CaptureRig.source(database, mask(tables, "ssn", Mask.Action.HASH)))) {
            rig.once().start();
            server.execute(
                    database,
                    "ALTER TABLE users RENAME ssn TO social",
                    "INSERT INTO users VALUES (1, 'secret')",
                    "INSERT INTO other VALUES (1)");
            rig.eventually(() -> {
                assertThat(rig.log("other")).containsExactly("upsert [1]");
                assertThat(rig.stops().get("users")).contains(message);
            });
            rig.stop();
            try (CaptureControl control = new CaptureControl(rig.source(), rig.cluster())) {
                control.requestResync(Set.of());
            }
            assertThat(rig.once().stops().get("users")).contains(message);

            rig.choose(TableChoice.ALL, Map.of(), mask(tables, "social", Mask.Action.HASH));
            assertThat(rig.once().log("users")).containsExactly("r [1, " + hash("secret") + "]");
            assertNoSecretIn(rig.topic("users"));
        }
    }

    @Test
    void aCopyOfAMaskedTableWaitsForAMaskOfItsOwn() throws SQLException {
        server.execute(
                database,
                "CREATE TABLE users (id INT PRIMARY KEY, name TEXT, ssn TEXT)",
                "CREATE TABLE _users_new (LIKE users INCLUDING ALL)");
        Mask ssn = mask("public.users", "ssn", Mask.Action.DROP);
        try (CaptureRig rig = new CaptureRig(CaptureRig.source(database, ssn))) {
            assertThat(rig.once().stops()).containsOnlyKeys("_users_new");
            rig.choose(TableChoice.ALL, Map.of(), ssn, mask("public._users_new", "ssn", Mask.Action.KEEP));
            assertThat(rig.once().stops()).isEmpty();
        }
    }

    @Test
    void aMaskedColumnThatIsAddedCostsNoChange() throws SQLException {
        server.execute(database, "CREATE TABLE users (id INT PRIMARY KEY, gone INT)");
        try (CaptureRig rig = new CaptureRig(CaptureRig.source(database, mask("*", "ssn", Mask.Action.HASH)))) {
            rig.once();
            server.execute(
                    database,
                    "INSERT INTO users VALUES (1, 1)",
                    "ALTER TABLE users ADD ssn TEXT",
                    "UPDATE users SET ssn = 'secret'");
            assertThat(rig.once().log("users"))
                    .containsExactly("upsert [1, 1]", "upsert [1, 1, " + hash("secret") + "]");
        }
    }

    @Test
    void aMisspelledTableStopsThoseThatHaveTheColumn() throws SQLException {
        server.execute(
                database,
                "CREATE TABLE users (id INT PRIMARY KEY, ssn TEXT)",
                "CREATE TABLE other (id INT PRIMARY KEY)");
        try (CaptureRig rig =
                new CaptureRig(CaptureRig.source(database, mask("public.user", "ssn", Mask.Action.DROP)))) {
            assertThat(Captures.check(rig.source()).problems())
                    .anyMatch(problem ->
                            problem.startsWith("pipeline.yaml:9: the mask public.user.ssn matches no table"));
            assertThat(rig.once().stops()).containsOnlyKeys("users");
            assertThat(rig.sink("other").declared()).hasSize(1);
        }
    }
}
