package dev.silt.bench.crash;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps a bank's load running, through restarts of its server. Any other failure ends it. */
final class Load implements AutoCloseable {
    private static final long RETRY_MILLIS = 200;

    private final Bank bank;
    private final Random seeds;
    /** Odd while the server restarts. */
    private final AtomicInteger phase = new AtomicInteger();

    private final FutureTask<Boolean> running = new FutureTask<>(this::transactUntilClosed);
    private volatile boolean closed;

    Load(Bank bank, long seed) {
        this.bank = bank;
        this.seeds = new Random(seed);
        new Thread(running, "load").start();
    }

    void restartServer() {
        phase.incrementAndGet();
        bank.server.restart();
        phase.incrementAndGet();
    }

    void requireRunning() throws IOException {
        if (running.isDone()) {
            close();
        }
    }

    private boolean transactUntilClosed() throws Exception {
        while (!closed) {
            int before = phase.get();
            try {
                bank.transact(seeds.nextInt(Integer.MAX_VALUE));
            } catch (IOException | SQLException failure) {
                if (before % 2 == 0 && phase.get() == before) {
                    throw failure;
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
        return true;
    }

    /** Waits for the last transaction. */
    @Override
    public void close() throws IOException {
        closed = true;
        try {
            running.get();
        } catch (ExecutionException | InterruptedException failure) {
            throw new IOException("The load failed", failure);
        }
    }
}
