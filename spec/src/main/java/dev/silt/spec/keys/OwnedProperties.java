package dev.silt.spec.keys;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Debezium properties on which the exactness of capture depends, each with what to write instead. */
final class OwnedProperties {
    private static final String REMOVE = "Remove it.";

    private record Rule(String names, String remedy) {}

    private static final List<Rule> OF_THE_ENGINE = List.of(
            new Rule("topic\\.(prefix|naming\\.strategy)", "Use kafka.topic_prefix."),
            new Rule("connector\\.class", "Use 'connector'."),
            new Rule("(transforms|predicates)(\\..*)?", "Use 'mask', or 'select' and 'where' under replicate."),
            new Rule(
                    "name|tasks\\.max|record\\.processing\\..*"
                            + "|(offset\\.(storage|flush|commit)|schema\\.history\\.internal|(key|value|header)\\.converter).*",
                    REMOVE));

    private static final List<Rule> OF_BUILT_IN_CONNECTORS = List.of(
            new Rule("(table|schema|database)\\.(include|exclude)\\.list", "Use 'tables' and 'exclude_tables'."),
            new Rule(
                    "column\\.((include|exclude)\\.list|mask\\..*|truncate\\..*)",
                    "Use 'mask', or 'except_columns' under replicate."),
            new Rule("database\\.(hostname|port|dbname|user|password)", "Use 'url', 'user' and 'password'."),
            new Rule("(slot|publication)\\.name", "Use 'slot' and 'publication'."),
            new Rule("message\\.key\\.columns", "Use 'keys' under replicate."),
            new Rule("snapshot\\.select\\.statement\\.overrides.*", "Use 'where' under replicate."),
            new Rule(
                    "snapshot\\.(mode.*|include\\.collection\\.list)|signal\\..*",
                    "Silt snapshots each new table, and 'silt resync' does so again."),
            new Rule("slot\\.drop\\.on\\.stop", "'silt teardown' drops the slot."),
            new Rule(
                    "skipped\\.operations|tombstones\\.on\\.delete|lsn\\.flush\\.mode|flush\\.lsn\\.source|plugin\\.name"
                            + "|publication\\.autocreate\\.mode|offset\\.mismatch\\.strategy|unavailable\\.value\\.placeholder"
                            + "|provide\\.transaction\\.metadata|event\\.\\w+\\.failure\\.handling\\.mode",
                    REMOVE));

    private OwnedProperties() {}

    /** Empty for a property that the user may set. */
    static Optional<String> remedyFor(String property, boolean builtIn) {
        return Stream.concat(OF_THE_ENGINE.stream(), builtIn ? OF_BUILT_IN_CONNECTORS.stream() : Stream.empty())
                .filter(rule -> property.strip().matches(rule.names()))
                .map(Rule::remedy)
                .findFirst();
    }
}
