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
  private static final class NamespaceQueue {
    final String namespace;
    final Queue<Runnable> tasks = new ArrayDeque<>(2);
    int running;

    NamespaceQueue(String namespace) {
      this.namespace = namespace;
    }
  }

  private final int capacity;
  private final int perNamespace;
  private final ExecutorService threads;
  private final Map<String, NamespaceQueue> queues = new HashMap<>();

  /** The queues with a task that has not started, in the order of their turns. */
  private final Set<NamespaceQueue> waiting = new LinkedHashSet<>();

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
    NamespaceQueue queue = queues.computeIfAbsent(namespace, NamespaceQueue::new);
    queue.tasks.add(task);
    waiting.add(queue);
    dispatch();
  }

  private void dispatch() {
    for (NamespaceQueue queue = next(); queue != null; queue = next()) {
      start(queue);
    }
  }

  private @Nullable NamespaceQueue next() {
    if (running < capacity && !threads.isShutdown()) {
      for (NamespaceQueue queue : waiting) {
        if (queue.running < perNamespace && running * (queue.running + 1) < capacity) {
          return queue;
        }
      }
    }
    return null;
  }

  private void start(NamespaceQueue queue) {
    Runnable task = queue.tasks.remove();
    waiting.remove(queue);
    if (!queue.tasks.isEmpty()) {
      waiting.add(queue);
    }
    queue.running++;
    running++;
    threads.execute(
        () -> {
          try {
            task.run();
          } finally {
            finish(queue);
          }
        });
  }

  private synchronized void finish(NamespaceQueue queue) {
    queue.running--;
    running--;
    if (queue.running == 0 && queue.tasks.isEmpty()) {
      queues.remove(queue.namespace);
    }
    dispatch();
  }

  /** Drops the waiting tasks and interrupts the running ones. */
  @Override
  public synchronized void close() {
    threads.shutdownNow();
  }
}
