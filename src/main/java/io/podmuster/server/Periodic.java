package io.podmuster.server;

import java.time.Duration;
import org.jboss.logging.Logger;

/** Repeats a task on a thread of its own. A failure is logged and does not end the repetition. */
final class Periodic implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Periodic.class);

  private final Thread thread;
  private volatile boolean closed;

  private Periodic(String name, Duration pause, Runnable task) {
    thread = new Thread(() -> repeat(name, pause, task), "podmuster-" + name);
    thread.setDaemon(true);
  }

  static Periodic start(String name, Duration pause, Runnable task) {
    Periodic periodic = new Periodic(name, pause, task);
    periodic.thread.start();
    return periodic;
  }

  private void repeat(String name, Duration pause, Runnable task) {
    while (!closed) {
      try {
        task.run();
      } catch (RuntimeException e) {
        if (!closed) {
          LOG.errorf(e, "The %s task failed and will run again", name);
        }
      }
      try {
        Thread.sleep(pause.toMillis());
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
