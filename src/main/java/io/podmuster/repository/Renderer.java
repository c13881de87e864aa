package io.podmuster.repository;

import io.podmuster.kube.Lists;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs {@code helm template} and {@code kubectl kustomize}, on local files only. */
final class Renderer {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Pattern REMOTE_SCHEMA = Pattern.compile("\"\\$ref\"\\s*:\\s*\"https?:");

  private Renderer() {}

  /**
   * Throws with the reason. Helm downloads no dependency unless it is told to, but would fetch a
   * schema.
   */
  static byte[] chart(Path folder, String namespace) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "helm",
                "template",
                "release",
                folder.toAbsolutePath().toString(),
                "--namespace=" + namespace));
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (file.toString().endsWith(".tgz")
            || (file.endsWith("values.schema.json")
                && REMOTE_SCHEMA
                    .matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                    .find())) {
          command.add("--skip-schema-validation");
          break;
        }
      }
    }
    return run(command);
  }

  static byte[] overlay(Kustomization overlay) throws IOException {
    for (Kustomization each : overlay.withBases()) {
      if (each.missing().isPresent()) {
        throw new IOException(
            "%s lists %s, which is not here, and nothing is downloaded"
                .formatted(
                    each.file().getFileName(),
                    each.missing().get().lines().findFirst().orElse("")));
      }
    }
    return run(List.of("kubectl", "kustomize", overlay.folder().toAbsolutePath().toString()));
  }

  private static byte[] run(List<String> command) throws IOException {
    Path out = Files.createTempFile("podmuster", ".out");
    Path err = Files.createTempFile("podmuster", ".err");
    try {
      Process process =
          start(
              new ProcessBuilder(command).redirectOutput(out.toFile()).redirectError(err.toFile()));
      process.getOutputStream().close();
      if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly();
        throw new IOException(command.get(0) + " took more than " + PATIENCE.toSeconds() + " s");
      }
      if (process.exitValue() != 0) {
        List<String> lines =
            new String(InputReader.bytesOf(err), StandardCharsets.UTF_8).lines().toList();
        throw new IOException(
            Lists.first(lines, line -> line.regionMatches(true, 0, "error", 0, "error".length()))
                .orElse(command.get(0) + " ended with code " + process.exitValue()));
      }
      return InputReader.bytesOf(out);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("it was interrupted", e);
    } finally {
      Files.delete(out);
      Files.delete(err);
    }
  }

  private static Process start(ProcessBuilder builder) throws IOException {
    try {
      return builder.start();
    } catch (IOException e) {
      throw new IOException(builder.command().get(0) + " is not on the PATH", e);
    }
  }
}
