package dev.silt.spec;

import static org.assertj.core.api.Assertions.assertThat;

import dev.silt.spec.model.CronTimes;
import dev.silt.spec.model.DeltaSource;
import dev.silt.spec.model.FileSource;
import dev.silt.spec.model.Pipeline;
import dev.silt.spec.model.Refresh;
import dev.silt.spec.model.Trigger;
import dev.silt.spec.model.Webhook;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TriggerKeysTest extends PipelineFiles {
    private static final String PIPELINE = HEAD + """
              landing: {files: {path: in, format: csv, glob: "*.csv"}}
              clicks: {delta: {path: /data/clicks}}
            tables: {orders: {apply_changes: {from: events}}}
            """;

    @Test
    void readsTimes() {
        assertThat(load(PIPELINE).isTriggered()).isFalse();
        assertThat(triggerOf("continuous")).isEqualTo(Trigger.CONTINUOUS);
        assertThat(triggerOf("15m")).isEqualTo(new Trigger.Timed(new Refresh.Every(Duration.ofMinutes(15))));
        assertThat(triggerOf("{cron: 0 6 * * *, time_zone: Asia/Tokyo}"))
                .isEqualTo(new Trigger.Timed(new CronTimes("0 6 * * *", ZoneId.of("Asia/Tokyo"))));
    }

    @Test
    void watchesSourcesAndPaths() {
        Trigger.OnChange files = (Trigger.OnChange) triggerOf("{file_arrival: [landing, done/]}");
        assertThat(files.watched())
                .map(source -> ((FileSource) source).path() + " " + ((FileSource) source).glob())
                .containsExactly(folder.resolve("in") + " *.csv", folder.resolve("done") + " null");
        assertThat(files)
                .isEqualTo(new Trigger.OnChange(files.watched(), Trigger.Condition.ANY, Duration.ZERO, Duration.ZERO));

        Trigger.OnChange tables = (Trigger.OnChange)
                triggerOf(
                        "{table_update: [clicks, lake/theirs], condition: all, wait_after_last_change: 1m, min_time_between_triggers: 1h}");
        assertThat(tables.watched())
                .map(source -> ((DeltaSource) source).path().toString())
                .containsExactly("/data/clicks", folder + "/lake/theirs");
        assertThat(tables)
                .isEqualTo(new Trigger.OnChange(
                        tables.watched(), Trigger.Condition.ALL, Duration.ofMinutes(1), Duration.ofHours(1)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            0s                                        | an interval above zero
            0 6 * * *                                 | a mapping with cron
            {}                                        | needs one of: cron, file_arrival, table_update
            {cron: 0 0 6 * * *}                       | write ? for the day
            {cron: 0 6 30 2 *}                        | never comes
            {cron: 0 6 * * *, file_arrival: landing}  | Keep one
            {cron: 0 6 * * *, condition: all}         | applies only to file_arrival
            {file_arrival: landing, time_zone: UTC}   | applies only to cron
            {file_arival: landing}                    | 'file_arrival'
            {file_arrival: landng}                    | Did you mean 'landing'?
            {file_arrival: []}                        | file_arrival
            {file_arrival: ~/in}                      | ${HOME}
            {table_update: landing}                   | no delta source
            {table_update: lake/orders}               | each update would start another
            {table_update: ./lake/event_log/}         | each update would start another
            {file_arrival: ./}                        | each update would start another
            """)
    void refusesAWrongTrigger(String value, String hint) {
        assertThat(problems(PIPELINE + "trigger: " + value))
                .singleElement()
                .asString()
                .startsWith("pipeline.yaml:9: trigger")
                .contains(hint);
    }

    @Test
    void readsAWebhookAndNeverShowsIt() {
        assertThat(load(PIPELINE + "notifications: {webhook: 'https://example.com/hush'}")
                        .webhook())
                .isEqualTo(new Webhook(URI.create("https://example.com/hush"), Map.of(), false));
        Pipeline pipeline = load(
                PIPELINE
                        + "notifications: {webhook: {url: 'https://example.com/hush', headers: {X-Key: hush}, full_errors: true}}");
        assertThat(pipeline.webhook())
                .returns(Map.of("X-Key", "hush"), Webhook::headers)
                .returns(true, Webhook::fullErrors);
        assertThat(pipeline.toString()).doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "example.com/hush",
                "'ftp://example.com/hush'",
                "'https://me:hush@example.com/'",
                "'https://example.com/a hush'",
                "'https://example.com:99999/hush'",
                "{headers: {X-Key: hush}}",
                "{url: 'https://example.com', headers: {X-Key: \"hush\\nX-Other: 1\"}}",
                "{url: 'https://example.com', headers: {Host: hush}}",
                "{url: 'https://example.com', headers: {'X-Key hush': a}}",
                "{url: 'https://example.com', headers: {Authorization Bearer hush}}",
                "{url: 'https://example.com', headers: 'X-Key: hush'}"
            })
    void refusesAWrongWebhookWithoutQuotingIt(String value) {
        assertThat(problems(PIPELINE + "notifications: {webhook: " + value + "}"))
                .allSatisfy(problem ->
                        assertThat(problem).contains("notifications.webhook").doesNotContain("hush"));
    }

    private Trigger triggerOf(String value) {
        return load(PIPELINE + "trigger: " + value).trigger();
    }
}
