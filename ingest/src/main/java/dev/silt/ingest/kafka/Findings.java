package dev.silt.ingest.kafka;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.silt.core.change.Cursor;
import dev.silt.core.change.TableName;
import dev.silt.core.storage.WholeFile;
import dev.silt.spec.model.KafkaSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What discovery has read, and what it found there. The two are saved together, so no table lies before a saved cursor
 * without being listed.
 *
 * @param definition the source's format and choice of tables, on which the findings depend
 * @param unreadable for each topic, its first message that shows no table
 * @param idleUntil for each partition, the offset before which lie only the changes of tables that are listed
 */
record Findings(
        String definition,
        List<FoundTable> tables,
        Map<String, Set<TableName>> topics,
        Map<String, String> unreadable,
        Map<String, Cursor> cursors,
        Map<String, Long> idleUntil) {
    private static final Logger LOG = LoggerFactory.getLogger(Findings.class);
    private static final ObjectMapper JSON =
            new ObjectMapper().setDefaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL));

    /** Nothing, if the file is missing, damaged or of another source. */
    static Findings load(Path file, KafkaSource source) {
        String definition = String.join(
                " ",
                "1",
                source.format().word(),
                source.topics().toString(),
                String.valueOf(source.topicPattern()),
                source.tables().toString());
        try {
            Findings saved = JSON.readValue(Files.readAllBytes(file), Findings.class);
            if (saved != null && saved.definition.equals(definition)) {
                return saved;
            }
        } catch (IOException unusable) {
            LOG.debug("Source {} is searched for tables from its start: {}", source.name(), unusable.toString());
        }
        return new Findings(
                definition, new ArrayList<>(), new HashMap<>(), new HashMap<>(), new HashMap<>(), new HashMap<>());
    }

    /** A failure costs only time. */
    void save(Path file) {
        try {
            Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
            WholeFile.write(file, JSON.writeValueAsString(this));
        } catch (IOException failure) {
            LOG.warn(
                    "Cannot write {}, so the next start reads whole topics to find tables: {}",
                    file,
                    failure.toString());
        }
    }

    /** The tables stay, since they have been told. */
    void forgetReading() {
        unreadable.clear();
        cursors.clear();
        idleUntil.clear();
    }
}
