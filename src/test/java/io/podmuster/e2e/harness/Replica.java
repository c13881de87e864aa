package io.podmuster.e2e.harness;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One {@code podmuster serve} process. */
public final class Replica {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final int port = Scratch.freePort();
  private final int managementPort = Scratch.freePort();
  private final ServiceProxy service;
  private final Daemon process;

  Replica(ServiceProxy service, List<String> flags, Map<String, String> environment) {
    this.service = service;
    List<String> command =
        new ArrayList<>(
            List.of(
                "bin/podmuster",
                "serve",
                "--bind=127.0.0.1",
                "--port=" + port,
                "--management-port=" + managementPort));
    command.addAll(flags);
    Map<String, String> variables =
        new HashMap<>(
            Map.of(
                "PODMUSTER_NO_BUILD",
                "1",
                "PODMUSTER_JAVA_OPTS",
                "-XX:TieredStopAtLevel=1",
                "PODMUSTER_CONFIG_SERVER_WARM_UP",
                "0s"));
    variables.putAll(environment);
    // The heap that the chart's memory limit gives.
    variables.merge("PODMUSTER_JAVA_OPTS", "-XX:MaxRAM=512m", (own, limit) -> limit + " " + own);
    process = new Daemon("podmuster", command, variables);
  }

  /** One that belongs to no installation, for tests that need no cluster. */
  public static Replica alone(List<String> flags, Map<String, String> environment) {
    return new Replica(new ServiceProxy("localhost"), flags, environment);
  }

  /** Waits for readiness, and then puts the replica behind the Service. */
  public Replica awaitReady() {
    process.await("a ready Podmuster", this::isReady);
    service.add(port);
    return this;
  }

  public int port() {
    return port;
  }

  public int managementPort() {
    return managementPort;
  }

  /** For its log, its pid, and signals such as STOP and CONT. */
  public Daemon process() {
    return process;
  }

  public boolean isReady() {
    return management("/readyz").isPresent();
  }

  /** The text of /readyz, once it is ready. */
  public String readiness() {
    return management("/readyz").orElseThrow();
  }

  /** The text of /metrics. */
  public String metrics() {
    return management("/metrics").orElseThrow();
  }

  /** The sum of a metric's series that have all these labels, each written as name="value". */
  public double metric(String name, String... labels) {
    return metrics()
        .lines()
        .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
        .filter(line -> Stream.of(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }

  /** SIGKILL. */
  public void kill() {
    process.kill();
    service.remove(port);
  }

  /** What deleting its pod does: SIGTERM and no new connections. Returns the exit code. */
  public int terminate() {
    process.signal("TERM");
    service.remove(port);
    return process.awaitExit();
  }

  private Optional<String> management(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + managementPort + path))
            .timeout(Duration.ofSeconds(30))
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .thenApply(
            response -> Optional.of(response.body()).filter(body -> response.statusCode() == 200))
        .exceptionally(unreachable -> Optional.empty())
        .join();
  }
}
