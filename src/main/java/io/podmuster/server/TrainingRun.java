package io.podmuster.server;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.PatchType;
import io.podmuster.cluster.Threads;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.settings.SettingsLoader;
import io.quarkus.runtime.Quarkus;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Starts a server on loopback, uses it once and stops it, so that the launcher can record the
 * classes that {@code serve} loads. It touches no cluster and reads no settings.
 */
public final class TrainingRun {
  private static final String HOST = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private TrainingRun() {}

  public static void main(String[] unused) throws IOException {
    ServeOptions options = onFreePorts();
    Threads.start("training-run", () -> useAndStop(options));
    // Whatever hangs, a build must go on.
    CompletableFuture.delayedExecutor(PATIENCE.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> Runtime.getRuntime().halt(2));
    Server.run(options, SettingsLoader.parse("server: {warmUp: 500ms, shutdownDelay: 0s}"));
    System.exit(0);
  }

  private static ServeOptions onFreePorts() throws IOException {
    InetAddress host = InetAddress.getAllByName(HOST)[0];
    try (ServerSocket https = new ServerSocket(0, 1, host);
        ServerSocket management = new ServerSocket(0, 1, host)) {
      return new ServeOptions(
          HOST, https.getLocalPort(), management.getLocalPort(), null, null, true, null);
    }
  }

  private static void useAndStop(ServeOptions options) {
    try {
      while (!answers(options, "/readyz")) {
        Thread.sleep(100);
      }
      if (answers(options, "/metrics")) {
        callAsIfItWereACluster(options);
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("the training run failed", e);
    } finally {
      Quarkus.asyncExit();
    }
  }

  private static boolean answers(ServeOptions options, String path) {
    URI url = URI.create("http://" + HOST + ":" + options.managementPort() + path);
    try (InputStream answer = url.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return answer.readAllBytes().length > 0;
    } catch (IOException e) {
      return false;
    }
  }

  private static void callAsIfItWereACluster(ServeOptions options) throws IOException {
    Path kubeconfig = Files.createTempFile("podmuster", ".yaml");
    try {
      Files.writeString(
          kubeconfig,
          """
          current-context: self
          contexts: [{name: self, context: {cluster: self, user: self}}]
          clusters: [{name: self, cluster: {server: "https://%s:%d", insecure-skip-tls-verify: true}}]
          users: [{name: self, user: {token: none}}]
          """
              .formatted(HOST, options.port()));
      try (Cluster self = Cluster.connect(kubeconfig, null)) {
        self.patch(Kinds.POD, "none", "none", PatchType.STRATEGIC, Json.object());
      }
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    } finally {
      Files.delete(kubeconfig);
    }
  }
}
