package io.podmuster.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;

/**
 * Runs a handler for keys, in the order in which they came. A key waits at most once, is never
 * handled by two threads at a time, and is retried for ever, with capped backoff, while its handler
 * throws. After a refusal with {@code Retry-After}, nothing brings the key back before that time.
 */
public final class WorkQueue<K> implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(WorkQueue.class);
  private static final Backoff BACKOFF =
      new Backoff(Duration.ofMillis(100), Duration.ofSeconds(10));

  private final String name;
  private final Consumer<K> handler;
  private final Function<K, String> namespaceOf;
  private final FairPool workers;
  private final ScheduledThreadPoolExecutor clock;
  private final FailureLog log = new FailureLog(WorkQueue.class);
  private final Set<K> wanted = new HashSet<>();
  private final Set<K> running = new HashSet<>();

  /** The keys that wait out a {@code Retry-After}. Each has a timer. */
  private final Set<K> resting = new HashSet<>();

  private final Map<K, ScheduledFuture<?>> timers = new HashMap<>();
  private final Map<K, Integer> failures = new ConcurrentHashMap<>();

  /** With one line for all keys. */
  public WorkQueue(String name, int threads, Consumer<K> handler) {
    this(name, threads * threads, threads, key -> "", handler);
  }

  /** With a line for each namespace, and the threads shared as in a {@link FairPool}. */
  public WorkQueue(
      String name,
      int threads,
      int perNamespace,
      Function<K, String> namespaceOf,
      Consumer<K> handler) {
    this.name = name;
    this.handler = handler;
    this.namespaceOf = namespaceOf;
    this.workers = new FairPool(name, threads, perNamespace);
    this.clock =
        new ScheduledThreadPoolExecutor(1, Threads.named(name + "-timer"), (task, closed) -> {});
    clock.setRemoveOnCancelPolicy(true);
  }

  public synchronized void add(K key) {
    if (!resting.contains(key) && wanted.add(key) && !running.contains(key)) {
      submit(key);
    }
  }

  /** Adds the key later. Of several such requests for one key, the earliest holds. */
  public synchronized void addAfter(K key, Duration delay) {
    ScheduledFuture<?> earlier = timers.get(key);
    if (earlier == null
        || (!resting.contains(key) && earlier.getDelay(TimeUnit.MILLISECONDS) > delay.toMillis())) {
      setTimer(key, delay);
    }
  }

  private void setTimer(K key, Duration delay) {
    ScheduledFuture<?> earlier =
        timers.put(key, clock.schedule(() -> ring(key), delay.toMillis(), TimeUnit.MILLISECONDS));
    if (earlier != null) {
      earlier.cancel(false);
    }
  }

  /** Runs a sweep now and then again after each pause, until the queue is closed. */
  public void every(Duration pause, Runnable sweep) {
    workers.execute(
        "",
        () -> {
          try {
            sweep.run();
          } catch (RuntimeException e) {
            LOG.errorf(e, "The %s sweep failed", name);
          }

          clock.schedule(() -> every(pause, sweep), pause.toMillis(), TimeUnit.MILLISECONDS);
        });
  }

  /** How many keys wait for a thread. */
  public synchronized int depth() {
    return wanted.size();
  }

  private synchronized void ring(K key) {
    ScheduledFuture<?> timer = timers.get(key);
    // A timer that was replaced just as it rang must not cut its successor short.
    if (timer != null && timer.getDelay(TimeUnit.NANOSECONDS) <= 0) {
      timers.remove(key);
      resting.remove(key);
      add(key);
    }
  }

  private void submit(K key) {
    workers.execute(namespaceOf.apply(key), () -> run(key));
  }

  private void run(K key) {
    begin(key);
    try {
      handler.accept(key);
      failures.remove(key);
    } catch (RuntimeException e) {
      int count = failures.merge(key, 1, Integer::sum);
      report(key, count, e);
      retry(
          key,
          BACKOFF.after(count),
          e instanceof ApiException api ? api.retryAfter() : Optional.empty());
    } finally {
      end(key);
    }
  }

  private synchronized void retry(K key, Duration backoff, Optional<Duration> asked) {
    if (asked.isEmpty()) {
      addAfter(key, backoff);
      return;
    }
    wanted.remove(key);
    resting.add(key);
    setTimer(key, asked.filter(pause -> pause.compareTo(backoff) > 0).orElse(backoff));
  }

  private void report(K key, int count, RuntimeException failure) {
    if (clock.isShutdown()) {
      return;
    }
    String subject = name + ": " + key;
    if (!(failure instanceof ApiException api)) {
      log.crashed(namespaceOf.apply(key), subject, count, failure);
    } else if (count > 2 || !api.isConflict()) {
      // A first conflict is everyday business.
      log.refused(namespaceOf.apply(key), subject, count, String.valueOf(api.getMessage()));
    }
  }

  private synchronized void begin(K key) {
    wanted.remove(key);
    running.add(key);
  }

  private synchronized void end(K key) {
    running.remove(key);
    if (wanted.contains(key)) {
      submit(key);
    }
  }

  /** Drops the waiting keys and interrupts the running handlers. */
  @Override
  public void close() {
    clock.shutdownNow();
    workers.close();
  }
}
