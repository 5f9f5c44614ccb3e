package dev.silt.capture.run;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** The work that other threads hand to the one that owns a session's state. A full queue slows them down. */
final class Loop implements AutoCloseable {

    @FunctionalInterface
    interface Task {
        void run() throws InterruptedException, SQLException;
    }

    @FunctionalInterface
    interface Question<T> {
        T answer() throws InterruptedException;
    }

    private final BlockingQueue<Task> tasks = new ArrayBlockingQueue<>(2, true);
    private final CompletableFuture<Void> failure = new CompletableFuture<>();
    private final List<Thread> helpers = new ArrayList<>();

    void post(Task task) throws InterruptedException {
        tasks.put(task);
    }

    <T> T ask(Question<T> question) throws InterruptedException {
        CompletableFuture<T> answer = new CompletableFuture<>();
        post(() -> answer.complete(question.answer()));
        try {
            return answer.get();
        } catch (ExecutionException never) {
            throw new IllegalStateException(never);
        }
    }

    /** Ends the session. */
    void fail(Throwable cause) {
        failure.completeExceptionally(cause);
    }

    /** Runs on a thread of its own, until it fails or the loop is closed. */
    void spawn(String name, Task work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (InterruptedException | SQLException | RuntimeException | Error cause) {
                        fail(cause);
                    }
                },
                name);
        thread.setDaemon(true);
        helpers.add(thread);
        thread.start();
    }

    /** Throws a {@link CompletionException} once a helper has failed. */
    void runNext(Duration wait) throws InterruptedException, SQLException {
        failure.getNow(null);
        Task task = tasks.poll(wait.toMillis(), TimeUnit.MILLISECONDS);
        if (task != null) {
            task.run();
        }
    }

    /** Does not wait for the helpers, which may be in a call to a database that does not answer. */
    @Override
    public void close() {
        helpers.forEach(Thread::interrupt);
    }
}
