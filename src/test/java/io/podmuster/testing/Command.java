package io.podmuster.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A program that has run to its end. */
public record Command(int exitCode, String out, String err) {
  private static final Map<String, String> TOOLS = new ConcurrentHashMap<>();

  /** The path of etcd, kubectl, helm and the like, installed if need be. */
  public static String tool(String name) {
    return TOOLS.computeIfAbsent(name, missing -> run("scripts/tool", missing).succeeded().strip());
  }

  public static Command run(String... command) {
    return run(List.of(command), Map.of(), "");
  }

  public static Command run(List<String> command, Map<String, String> environment, String input) {
    Path folder = Scratch.folder("command");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(Scratch.write(folder.resolve("in"), input).toFile())
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    builder.environment().putAll(environment);
    try {
      Process process = builder.start();
      if (!process.waitFor(10, TimeUnit.MINUTES)) {
        process.destroyForcibly();
        throw new AssertionError(command + " did not end");
      }
      return new Command(
          process.exitValue(),
          Scratch.read(folder.resolve("out")),
          Scratch.read(folder.resolve("err")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Standard output, once the exit code is known to be 0. */
  public String succeeded() {
    if (exitCode != 0) {
      throw new AssertionError("Exit code " + exitCode + ": " + err + out);
    }
    return out;
  }
}
