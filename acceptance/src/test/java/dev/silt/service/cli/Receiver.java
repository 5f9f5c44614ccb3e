package dev.silt.service.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A webhook on the loopback interface. */
final class Receiver implements AutoCloseable {
    /** Stands for a status, and leaves the request without an answer. */
    static final int SILENCE = 0;

    final List<Post> posts = new CopyOnWriteArrayList<>();
    final BlockingQueue<Integer> nextStatuses = new LinkedBlockingQueue<>();
    private final HttpServer server;

    record Post(String path, @Nullable String authorization, JsonNode body) {}

    Receiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::take);
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hush";
    }

    /** Each message's event and tables. */
    List<String> news() {
        return posts.stream()
                .map(post ->
                        post.body().get("event").asText() + " " + post.body().get("tables"))
                .map(line -> line.replace("\"", ""))
                .toList();
    }

    private void take(HttpExchange exchange) throws IOException {
        posts.add(new Post(
                exchange.getRequestURI().getPath(),
                exchange.getRequestHeaders().getFirst("Authorization"),
                new ObjectMapper().readTree(exchange.getRequestBody())));
        int status = Objects.requireNonNullElse(nextStatuses.poll(), 200);
        if (status != SILENCE) {
            exchange.getResponseHeaders().set("Location", url() + "/elsewhere");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
