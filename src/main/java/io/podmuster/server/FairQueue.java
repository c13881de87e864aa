package io.podmuster.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;

/**
 * Runs tasks on threads of its own, one from each namespace in turn. A namespace's first task thus
 * waits for one more task of every other namespace at most, however many those have queued.
 */
final class FairQueue {
  private final Executor threads;
  private final int mostPerNamespace;

  /** In the order of their turns. A namespace goes to the back whenever a task of its starts. */
  private final Map<String, Deque<Runnable>> waiting = new LinkedHashMap<>();

  private int size;

  FairQueue(Executor threads, int mostPerNamespace) {
    this.threads = threads;
    this.mostPerNamespace = mostPerNamespace;
  }

  /** Throws a {@link Rejection} if the namespace has too many waiting. */
  void submit(String namespace, Runnable task) {
    synchronized (this) {
      Deque<Runnable> own = waiting.computeIfAbsent(namespace, unused -> new ArrayDeque<>(4));
      if (own.size() >= mostPerNamespace) {
        throw Rejection.busy();
      }
      own.add(task);
      size++;
    }
    threads.execute(() -> next().run());
  }

  synchronized int size() {
    return size;
  }

  private synchronized Runnable next() {
    String namespace = waiting.keySet().iterator().next();
    Deque<Runnable> own = Objects.requireNonNull(waiting.remove(namespace));
    Runnable task = own.remove();
    if (!own.isEmpty()) {
      waiting.put(namespace, own);
    }
    size--;
    return task;
  }
}
