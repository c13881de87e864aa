package io.podmuster.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Runs a handler for keys, in the order in which they came. A key waits at most once, is never
 * handled by two threads at a time, and is retried for ever, with capped backoff, while its handler
 * throws.
 */
public final class WorkQueue<K> implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(WorkQueue.class);
  private static final Backoff BACKOFF =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));

  private final String name;
  private final Consumer<K> handler;
  private final ScheduledThreadPoolExecutor workers;
  private final Set<K> wanted = new HashSet<>();
  private final Set<K> running = new HashSet<>();
  private final Map<K, ScheduledFuture<?>> timers = new HashMap<>();
  private final Map<K, Integer> failures = new ConcurrentHashMap<>();

  public WorkQueue(String name, int threads, Consumer<K> handler) {
    this.name = name;
    this.handler = handler;
    this.workers =
        new ScheduledThreadPoolExecutor(threads, Threads.named(name), (task, closed) -> {});
    workers.setRemoveOnCancelPolicy(true);
  }

  public synchronized void add(K key) {
    if (wanted.add(key) && !running.contains(key)) {
      workers.execute(() -> run(key));
    }
  }

  /** Adds the key later. Of several such requests for one key, the earliest holds. */
  public synchronized void addAfter(K key, Duration delay) {
    ScheduledFuture<?> earlier = timers.get(key);
    if (earlier != null) {
      if (earlier.getDelay(TimeUnit.MILLISECONDS) <= delay.toMillis()) {
        return;
      }
      earlier.cancel(false);
    }
    timers.put(key, workers.schedule(() -> ring(key), delay.toMillis(), TimeUnit.MILLISECONDS));
  }

  /** Runs a sweep now and then again after each pause, until the queue is closed. */
  public void every(Duration pause, Runnable sweep) {
    workers.scheduleWithFixedDelay(
        () -> {
          try {
            sweep.run();
          } catch (RuntimeException e) {
            LOG.errorf(e, "The %s sweep failed", name);
          }
        },
        0,
        pause.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  /** How many keys wait for a thread. */
  public synchronized int depth() {
    return wanted.size();
  }

  private synchronized void ring(K key) {
    timers.remove(key);
    add(key);
  }

  private void run(K key) {
    begin(key);
    try {
      handler.accept(key);
      failures.remove(key);
    } catch (RuntimeException e) {
      int count = failures.merge(key, 1, Integer::sum);
      report(key, count, e);
      addAfter(key, BACKOFF.after(count));
    } finally {
      end(key);
    }
  }

  private void report(K key, int count, RuntimeException failure) {
    // Only the 1st, 2nd, 4th, 8th... failure is logged, and a first conflict is everyday business.
    if (workers.isShutdown() || Integer.bitCount(count) != 1) {
      return;
    }
    if (!(failure instanceof ApiException api)) {
      LOG.errorf(failure, "%s: %s failed, and will be retried", name, key);
    } else if (count > 2 || !api.isConflict()) {
      LOG.warnf(
          "%s: %s failed %d times, and will be retried: %s", name, key, count, api.getMessage());
    }
  }

  private synchronized void begin(K key) {
    wanted.remove(key);
    running.add(key);
  }

  private synchronized void end(K key) {
    running.remove(key);
    if (wanted.contains(key)) {
      workers.execute(() -> run(key));
    }
  }

  /** Drops the waiting keys and interrupts the running handlers. */
  @Override
  public void close() {
    workers.shutdownNow();
  }
}
