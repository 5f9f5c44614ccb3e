package dev.silt.ingest.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.silt.spec.model.SchemaStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One URL of a registry. */
final class Endpoint {
    static final int MAX_ANSWER_BYTES = 4 << 20;

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final String CHECK_URL = "Check kafka.schema_registry.url.";
    private static final String CHECK_RUNNING = "Check kafka.schema_registry.url, and that the registry is running.";
    private static final ObjectMapper JSON = new ObjectMapper();
    // A redirect could take the credentials to another host.
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .connectTimeout(TIMEOUT.dividedBy(2))
            .build();

    private final String url;
    private final @Nullable String credentials;

    private Endpoint(String url, @Nullable String credentials) {
        this.url = url;
        this.credentials = credentials;
    }

    static List<Endpoint> of(SchemaStore.Registry registry) throws RegistryFault {
        String credentials =
                registry.user() == null ? null : registry.user() + ":" + Objects.toString(registry.password(), "");
        List<Endpoint> endpoints = new ArrayList<>();
        for (String url : registry.url().split(",", -1)) {
            endpoints.add(new Endpoint(checked(url.strip()), credentials));
        }
        return endpoints;
    }

    /** Returns only an answer that looks as the caller expects of a registry. */
    JsonNode get(String path, Predicate<JsonNode> expected) throws RegistryFault {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        int status = send(path, body);
        JsonNode answer = parse(body.toByteArray());
        if (status == 200 && expected.test(answer)) {
            return answer;
        }
        // A registry's own codes have five digits. A plain 404 is about the URL.
        if (status == 404 && answer.path("error_code").asInt() / 100 == 404) {
            throw new RegistryFault(
                    "The schema registry at " + url + " does not have " + path,
                    "Point kafka.schema_registry.url at the registry that the producer uses, or import the schema"
                            + " into this one under the same id.",
                    true);
        }
        throw refusal(status, path);
    }

    private RegistryFault refusal(int status, String path) {
        String answered = "answers " + path + " with HTTP " + status;
        if (status == 401) {
            return fault(answered, "Check kafka.schema_registry.user and password.");
        }
        if (status == 403) {
            return fault(answered, "Allow kafka.schema_registry.user to read the topics' subjects.");
        }
        if (status == 429 || status >= 500) {
            return fault(answered, "If that lasts, look at the registry's log and its limits.");
        }
        if (status / 100 == 3) {
            return fault(answered, "Redirects are not followed: set kafka.schema_registry.url to the final address.");
        }
        return fault(answered + ", and not as a Confluent-compatible registry does", CHECK_URL);
    }

    private int send(String path, ByteArrayOutputStream body) throws RegistryFault {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
        if (credentials != null) {
            byte[] bytes = credentials.getBytes(StandardCharsets.UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(bytes));
        }
        // The request's own timeout ends with the headers, and would let a stalled body hang for ever.
        CompletableFuture<HttpResponse<Void>> exchange = HTTP.sendAsync(
                request.build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk -> chunk.ifPresent(bytes -> append(bytes, body))));
        try {
            return exchange.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS).statusCode();
        } catch (ExecutionException failure) {
            throw body.size() > MAX_ANSWER_BYTES
                    ? fault("answers " + path + " with more than " + MAX_ANSWER_BYTES + " bytes", CHECK_URL)
                    : unreachable(failure.getCause());
        } catch (TimeoutException late) {
            throw fault("has not answered in " + TIMEOUT.toSeconds() + " seconds", CHECK_RUNNING);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw unreachable(stopping);
        } finally {
            exchange.cancel(true);
        }
    }

    private RegistryFault unreachable(@Nullable Throwable cause) {
        if (cause instanceof SSLException) {
            return fault(
                    "fails the TLS handshake (" + cause.getMessage() + ")",
                    "Check that it speaks https, and that Java trusts its certificate (javax.net.ssl.trustStore).");
        }
        String kind = cause == null ? "" : " (" + cause.getClass().getSimpleName() + ")";
        return fault("cannot be reached" + kind, CHECK_RUNNING);
    }

    private RegistryFault fault(String problem, String remedy) {
        return new RegistryFault("The schema registry at " + url + " " + problem, remedy);
    }

    private static void append(byte[] bytes, ByteArrayOutputStream body) {
        body.writeBytes(bytes);
        if (body.size() > MAX_ANSWER_BYTES) {
            throw new IllegalStateException("The answer is too long");
        }
    }

    private static JsonNode parse(byte[] body) {
        try {
            return JSON.readTree(body);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** The error does not repeat the URL, which may hold a password. */
    private static String checked(String url) throws RegistryFault {
        if (!url.matches("(?i)https?://[^@?#]+") || hostOf(url) == null) {
            throw new RegistryFault(
                    "kafka.schema_registry.url is not a list of plain http or https URLs",
                    "Write each as https://host:port/path, with commas between them, and give credentials as user and"
                            + " password.");
        }
        return url.replaceAll("/+$", "");
    }

    private static @Nullable String hostOf(String url) {
        try {
            return new URI(url).getHost();
        } catch (URISyntaxException malformed) {
            return null;
        }
    }
}
