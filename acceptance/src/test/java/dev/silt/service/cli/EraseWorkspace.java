package dev.silt.service.cli;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** A pipeline over files of people, one of whom is to be forgotten. */
abstract class EraseWorkspace extends GraphWorkspace {
    /** Every value of that person has this in it. */
    static final String SECRET = "zelda";

    static final String FROM_PEOPLE = "from: people, keys: email, sequence_by: ts, delete_when: city IS NULL";
    static final String IS_ZELDA = "email = 'zelda@x.org'";

    private int files;

    void definePeople(String tables) throws IOException {
        defineOffline("""
                sources:
                  people: {files: {path: people, format: json}, schema: "email STRING, city STRING, ts BIGINT"}
                tables:
                """ + tables.indent(2).replace("$PEOPLE", FROM_PEOPLE));
    }

    /** Each row is a name, a city or {@code -} for a delete, and a sequence; or else a line as it stands. */
    void arrive(String... rows) throws IOException {
        land(
                "people/%04d.json".formatted(++files),
                Stream.of(rows).map(EraseWorkspace::json).toArray(String[]::new));
    }

    static String json(String row) {
        String[] parts = row.split(" ", -1);
        return row.startsWith("{")
                ? row
                : "{\"email\": \"%s@x.org\", \"city\": %s, \"ts\": %s}"
                        .formatted(parts[0], parts[1].equals("-") ? "null" : '"' + parts[1] + '"', parts[2]);
    }

    List<String> filesWith(String text) throws IOException {
        return FileSearch.find(text, folder.resolve("lake"), folder.resolve(".silt"));
    }

    String erase(String table, String condition) {
        return silt("erase", table, "--where", condition).exits(0).out();
    }
}
