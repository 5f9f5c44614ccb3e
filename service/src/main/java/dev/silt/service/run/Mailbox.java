package dev.silt.service.run;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Work for the run's own thread, which alone decides what tables there are. */
final class Mailbox implements Executor {
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    void wakeUp() {
        execute(() -> {});
    }

    boolean isEmpty() {
        return tasks.isEmpty();
    }

    /** Waits for a task and drops it, for a run that is stopping. */
    void skipNext() throws InterruptedException {
        tasks.take();
    }

    void runNext(long waitNanos) throws InterruptedException {
        Runnable task = tasks.poll(waitNanos, TimeUnit.NANOSECONDS);
        if (task != null) {
            task.run();
        }
    }
}
