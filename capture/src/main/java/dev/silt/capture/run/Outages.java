package dev.silt.capture.run;

import com.google.common.base.Throwables;
import dev.silt.core.error.UserError;
import dev.silt.ingest.kafka.KafkaCluster;
import dev.silt.spec.model.Connector;
import dev.silt.spec.model.DatabaseSource;
import java.io.EOFException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Puts what ended a session into words that are free of secrets and of rows' values. */
public final class Outages {
    private static final int LONGEST_DETAIL = 400;

    /** The SQLSTATE of a slot that another process reads. */
    private static final String IN_USE = "55006";

    /** Ends a session in order to begin another. */
    static final class Restart extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private Outages() {}

    static void requireNone(List<UserError> problems) {
        if (problems.size() == 1) {
            throw problems.get(0);
        }
        if (!problems.isEmpty()) {
            throw new UserError(
                    problems.stream().map(UserError::getMessage).collect(Collectors.joining("\n")),
                    "'silt validate --connect' lists these again.");
        }
    }

    static Throwable ofConnector(@Nullable Throwable failure) {
        return new ConnectException("Debezium has stopped", failure);
    }

    static boolean isOfKafka(Throwable failure) {
        return failure instanceof KafkaException && !(failure instanceof ConnectException);
    }

    /** For anything but a {@link UserError}. */
    public static UserError explain(Throwable failure, DatabaseSource source, KafkaCluster cluster) {
        if (isOfKafka(failure)) {
            UserError explained = cluster.settings().explain((KafkaException) failure);
            return Throwables.getCausalChain(failure).stream().anyMatch(AuthorizationException.class::isInstance)
                    ? new UserError(
                            "Kafka denies access to the capture of source " + source.name() + ": "
                                    + Throwables.getRootCause(failure).getMessage(),
                            "Grant Silt's user all rights on the topics, and Write and Describe on the transactional id, that begin with "
                                    + source.topicPrefix() + ".")
                    : explained;
        }
        return ofDatabase(failure, source);
    }

    public static UserError ofDatabase(Throwable failure, DatabaseSource source) {
        Throwable root = Throwables.getRootCause(failure);
        String detail = Objects.toString(
                        root.getMessage(), root instanceof EOFException ? "the connection was closed" : root.toString())
                .lines()
                .findFirst()
                .orElse("");
        for (String secret : secretsOf(source)) {
            detail = detail.replace(secret, "***");
        }
        return new UserError(
                "Source " + source.name() + " cannot be read: "
                        + detail.substring(0, Math.min(detail.length(), LONGEST_DETAIL)),
                root instanceof SQLException refusal && IN_USE.equals(refusal.getSQLState())
                        ? "Run one at a time, or give each pipeline its own name."
                        : "Check that the database is running, and the host and port that the source names.");
    }

    private static List<String> secretsOf(DatabaseSource source) {
        Stream<String> given = source.properties().entrySet().stream()
                .filter(property -> property.getKey().matches("(?i).*(password|secret|token|jaas).*"))
                .map(Map.Entry::getValue);
        String password = source.connector() instanceof Connector.BuiltIn address ? address.password() : "";
        return Stream.concat(given, Stream.of(password, source.maskSalt()))
                .filter(secret -> !secret.isEmpty())
                .toList();
    }
}
