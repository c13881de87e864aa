package io.podmuster.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/**
 * A long-running child process, which ends with this JVM at the latest. Its log is kept in
 * target/e2e.
 */
public final class Daemon implements AutoCloseable {
  private static final Path LOGS =
      Path.of("target", "e2e", Long.toString(ProcessHandle.current().pid()));
  private static final List<Daemon> ALL = new CopyOnWriteArrayList<>();

  private final Process process;
  private final Path log;

  public Daemon(String name, List<String> command, Map<String, String> environment) {
    try {
      log = Files.createDirectories(LOGS).resolve(ALL.size() + "-" + name + ".log");
      ProcessBuilder builder =
          new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
      builder.environment().putAll(environment);
      process = builder.start();
      // A JVM that is killed runs no shutdown hook, but its end of this pipe closes.
      Process watchdog =
          new ProcessBuilder("sh", "-c", "trap '' INT TERM; read -r _ || kill -9 " + process.pid())
              .start();
      process.onExit().thenRun(() -> watchdog.toHandle().destroyForcibly());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ALL.add(this);
  }

  static void killAll() {
    ALL.forEach(Daemon::kill);
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public String log() {
    return Scratch.read(log);
  }

  /** Waits for the condition, and fails at once, with the log, if the process ends first. */
  public void await(String what, BooleanSupplier condition) {
    Await.until(
        what + " (see " + log + ")",
        () -> {
          if (!isAlive()) {
            String text = log();
            throw new AssertionError(
                "Ended before " + what + ":\n" + text.substring(Math.max(0, text.length() - 4000)));
          }
          return condition.getAsBoolean();
        });
  }

  /** Sends a signal such as TERM, STOP or CONT. */
  public void signal(String name) {
    Command.run("sh", "-c", "kill -" + name + " " + pid()).succeeded();
  }

  public int awaitExit() {
    Await.until("the end of process " + pid(), () -> !isAlive());
    return process.exitValue();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
