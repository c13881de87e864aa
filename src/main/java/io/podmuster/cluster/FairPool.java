package io.podmuster.cluster;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Runs blocking tasks for many namespaces, which take turns. The fuller the pool, the fewer tasks a
 * namespace may run at once, so those whose calls hang leave threads for the others. With 256
 * threads of which 64 are busy, a namespace may run four tasks; with 128 or more busy, one.
 */
@NullMarked
public final class FairPool implements AutoCloseable {
  private static final class Lane {
    final String namespace;
    final Queue<Runnable> tasks = new ArrayDeque<>(2);
    int running;

    Lane(String namespace) {
      this.namespace = namespace;
    }
  }

  private final int capacity;
  private final int perNamespace;
  private final ExecutorService threads;
  private final Map<String, Lane> lanes = new HashMap<>();

  /** The lanes with a task that has not started, in the order of their turns. */
  private final Set<Lane> waiting = new LinkedHashSet<>();

  private int running;

  /**
   * @param capacity a namespace alone reaches its own limit if this is at least that limit squared
   */
  public FairPool(String name, int capacity, int perNamespace) {
    this.capacity = capacity;
    this.perNamespace = perNamespace;
    this.threads = Executors.newCachedThreadPool(Threads.named(name));
  }

  /** Never blocks. A closed pool drops the task. */
  public synchronized void execute(String namespace, Runnable task) {
    Lane lane = lanes.computeIfAbsent(namespace, Lane::new);
    lane.tasks.add(task);
    waiting.add(lane);
    dispatch();
  }

  private void dispatch() {
    for (Lane lane = next(); lane != null; lane = next()) {
      start(lane);
    }
  }

  private @Nullable Lane next() {
    if (running < capacity && !threads.isShutdown()) {
      for (Lane lane : waiting) {
        if (lane.running < perNamespace && running * (lane.running + 1) < capacity) {
          return lane;
        }
      }
    }
    return null;
  }

  private void start(Lane lane) {
    Runnable task = lane.tasks.remove();
    waiting.remove(lane);
    if (!lane.tasks.isEmpty()) {
      waiting.add(lane);
    }
    lane.running++;
    running++;
    threads.execute(
        () -> {
          try {
            task.run();
          } finally {
            finish(lane);
          }
        });
  }

  private synchronized void finish(Lane lane) {
    lane.running--;
    running--;
    if (lane.running == 0 && lane.tasks.isEmpty()) {
      lanes.remove(lane.namespace);
    }
    dispatch();
  }

  /** Drops the waiting tasks and interrupts the running ones. */
  @Override
  public synchronized void close() {
    threads.shutdownNow();
  }
}
