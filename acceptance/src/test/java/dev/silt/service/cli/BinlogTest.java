package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.capture.BinlogServer;
import dev.silt.spec.model.Connector;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class BinlogTest extends Workspace {

    @Test
    void aUserWhoSeesNoTableIsToldToGrantAndNotToRemoveMasks() throws IOException, SQLException {
        BinlogServer server = BinlogServer.shared();
        Connector.BuiltIn database = server.newDatabase();
        String user = database.database() + "_new";
        server.execute(
                database,
                "CREATE TABLE t (id int PRIMARY KEY, ssn text)",
                "CREATE USER " + user + " IDENTIFIED BY 'hush'");
        define("""
                  db:
                    database: {url: "%s", user: %s, password: hush, mask: {t.ssn: drop}}
                replicate: {db: {}}
                """.formatted(database, user));

        Invocation validation = silt("validate", "--connect").exits(2);
        assertThat(validation.out() + validation.err()).contains("GRANT SELECT").doesNotContain("matches no table");
    }

    @Test
    void aUrlIsEnoughForMariaDbOrMySql() throws IOException, SQLException {
        BinlogServer server = BinlogServer.shared();
        Connector.BuiltIn database = server.newDatabase();
        server.execute(
                database,
                "CREATE TABLE `Order Items` (id int PRIMARY KEY, email text, ssn text)",
                "INSERT INTO `Order Items` VALUES (1, 'ada', 'x'), (2, 'eve', 'y')");
        define("""
                  db:
                    database: {url: "jdbc:%s", user: %s, password: "%s", mask: {"*.email": hash, "*.ssn": drop}, mask_salt: salt}
                replicate: {db: {tables: {Order Items: {name: items}}}}
                """.formatted(database, database.user(), database.password()));

        silt("run", "--once").exits(0);
        server.execute(database, "DELETE FROM `Order Items` WHERE id = 2");
        silt("resync", "--tables", "Order Items").exits(0);

        assertThat(rows("SELECT * EXCEPT (email, __cdc), email = sha2('saltada', 256) FROM items"))
                .containsExactly("1,true");
        assertThat(silt("teardown").exits(0).out()).contains("Removed the topic");
    }
}
