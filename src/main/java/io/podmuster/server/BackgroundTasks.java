package io.podmuster.server;

import io.podmuster.cluster.Threads;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Everything that runs beside the routes, so that it can be stopped together. */
@Singleton
final class BackgroundTasks {
  private static final Logger LOG = Logger.getLogger(BackgroundTasks.class);

  private final Deque<AutoCloseable> running = new ArrayDeque<>();

  /** Closes {@code work} at the end. */
  synchronized <T extends AutoCloseable> T keep(T work) {
    running.push(work);
    return work;
  }

  /** Runs a task now and after each pause, on a thread of its own. A failure does not end that. */
  void every(Duration pause, String name, Runnable task) {
    ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(Threads.named(name));
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            LOG.errorf(e, "The %s task failed and will run again", name);
          }
        };
    thread.scheduleWithFixedDelay(guarded, 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    this.<AutoCloseable>keep(thread::shutdown);
  }

  /** Last started, first stopped. */
  synchronized void stop() {
    while (!running.isEmpty()) {
      try {
        running.pop().close();
      } catch (Exception e) {
        LOG.warn("A background task did not stop cleanly", e);
      }
    }
  }
}
