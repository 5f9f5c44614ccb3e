package dev.silt.ingest.registry;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.silt.spec.model.SchemaStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The reading side of a Confluent-compatible schema registry, on loopback. */
public final class MockRegistry implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    static {
        // Otherwise each answer waits 40 ms for a delayed acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    // Schemas are cached by URL, and a later test may be given the same port.
    private final String root = "/" + UUID.randomUUID();
    private final Map<String, String> answers = new ConcurrentHashMap<>(Map.of("/subjects", "[]"));
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile @Nullable String authorization;
    private volatile @Nullable HttpHandler fault;
    private int lastId;

    public MockRegistry() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.createContext(root, this::serve);
        server.setExecutor(threads);
        server.start();
    }

    /** Byte 0, the id, and then the parts. */
    public static byte[] framed(int id, byte[]... parts) {
        ByteBuffer message = ByteBuffer.allocate(
                5 + Arrays.stream(parts).mapToInt(part -> part.length).sum());
        message.put((byte) 0).putInt(id);
        Arrays.stream(parts).forEach(message::put);
        return message.array();
    }

    public static UUID guidOf(int id) {
        return new UUID(0x1234, id);
    }

    public static void answer(HttpExchange exchange, int status, String body) throws IOException {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        exchange.sendResponseHeaders(status, bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + root;
    }

    public SchemaStore.Registry settings() {
        return new SchemaStore.Registry(url(), null, null);
    }

    public int register(String type, String text) {
        return register("subject", type, text);
    }

    /** Makes the schema version 1 of the subject. Each reference is to a subject of the same name. */
    public synchronized int register(String subject, String type, String text, String... references) {
        ObjectNode schema = JSON.createObjectNode().put("schema", text);
        if (!type.equals("AVRO")) {
            schema.put("schemaType", type);
        }
        for (String name : references) {
            schema.withArray("references")
                    .addObject()
                    .put("name", name)
                    .put("subject", name)
                    .put("version", 1);
        }
        lastId++;
        answers.put("/schemas/ids/" + lastId, schema.toString());
        answers.put("/schemas/guids/" + guidOf(lastId), schema.toString());
        answers.put("/subjects/" + subject + "/versions/1", schema.toString());
        return lastId;
    }

    public void requireCredentials(String user, String password) {
        authorization =
                "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8));
    }

    /** Answers every request so, until {@link #recover}. */
    public void failWith(int status) {
        failWith(exchange -> answer(exchange, status, "{\"error_code\":" + status + "}"));
    }

    public void failWith(HttpHandler handler) {
        fault = handler;
    }

    public void recover() {
        fault = null;
    }

    /** The paths that have been asked for, as they were sent. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange) throws IOException {
        requests.add(exchange.getRequestURI().toString().substring(root.length()));
        String path = exchange.getRequestURI().getPath().substring(root.length());
        HttpHandler failing = fault;
        if (failing != null) {
            failing.handle(exchange);
        } else if (authorization != null
                && !authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            answer(exchange, 401, "{\"error_code\":401}");
        } else if (answers.containsKey(path)) {
            answer(exchange, 200, answers.get(path));
        } else {
            int code = path.startsWith("/schemas/") ? 40403 : path.startsWith("/subjects/") ? 40401 : 404;
            answer(exchange, 404, "{\"error_code\":" + code + "}");
        }
    }
}
