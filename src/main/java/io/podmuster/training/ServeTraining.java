package io.podmuster.training;

import io.podmuster.cli.Main;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * Runs {@code serve} on loopback, while a {@link Rehearsal} plays the cluster. That has a JVM of
 * its own, so that this one records only what a replica does.
 */
public final class ServeTraining {
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  private ServeTraining() {}

  public static void main(String[] unused) throws IOException {
    Path folder = Files.createTempDirectory("podmuster");
    int[] ports = freePorts();
    Path settings =
        Files.writeString(
            folder.resolve("settings.yaml"), "server: {shutdownDelay: 0s, logLevel: warn}\n");
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            current-context: own
            contexts: [{name: own, context: {cluster: own, user: own}}]
            clusters: [{name: own, cluster: {server: "https://%s:%d", insecure-skip-tls-verify: true}}]
            users: [{name: own, user: {token: none}}]
            """
                .formatted(Rehearsal.HOST, ports[0]));
    rehearse(ports);
    Main.main(
        new String[] {
          "serve",
          "--bind=" + Rehearsal.HOST,
          "--port=" + ports[1],
          "--management-port=" + ports[2],
          "--kubeconfig=" + kubeconfig,
          "--config=" + settings
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It ends the process either way.
  private static void rehearse(int[] ports) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--sun-misc-unsafe-memory-access=allow",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Rehearsal.class.getName()));
    IntStream.of(ports).mapToObj(Integer::toString).forEach(command::add);
    Process rehearsal = new ProcessBuilder(command).inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(rehearsal::destroyForcibly));
    rehearsal
        .onExit()
        .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .whenComplete(
            (ended, late) -> {
              if (late != null || ended.exitValue() != 0) {
                rehearsal.destroyForcibly();
                System.err.println("podmuster: the training run failed");
                Runtime.getRuntime().halt(2);
              }
              Quarkus.asyncExit();
            });
  }

  private static int[] freePorts() throws IOException {
    InetAddress host = InetAddress.getLoopbackAddress();
    try (ServerSocket api = new ServerSocket(0, 1, host);
        ServerSocket https = new ServerSocket(0, 1, host);
        ServerSocket management = new ServerSocket(0, 1, host)) {
      return new int[] {api.getLocalPort(), https.getLocalPort(), management.getLocalPort()};
    }
  }
}
