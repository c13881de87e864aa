package io.podmuster.e2e.harness;

import io.podmuster.testing.Daemon;
import io.podmuster.testing.ManagementClient;
import io.podmuster.testing.Scratch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One {@code podmuster serve} process. */
public final class Replica {
  private final int port = Scratch.freePort();
  private final int managementPort = Scratch.freePort();
  private final ManagementClient management = new ManagementClient(managementPort);
  private final ServiceProxy service;
  private final Daemon process;

  Replica(ServiceProxy service, List<String> flags, Map<String, String> environment) {
    this(service, List.of(launcher(), "serve"), flags, environment);
  }

  /**
   * @param program the words up to the flags that bind it to loopback
   */
  Replica(
      ServiceProxy service,
      List<String> program,
      List<String> flags,
      Map<String, String> environment) {
    this.service = service;
    List<String> command = new ArrayList<>(program);
    command.addAll(
        List.of("--bind=127.0.0.1", "--port=" + port, "--management-port=" + managementPort));
    command.addAll(flags);
    Map<String, String> variables =
        new HashMap<>(Map.of("PODMUSTER_NO_BUILD", "1", "PODMUSTER_CONFIG_SERVER_WARM_UP", "0s"));
    variables.putAll(environment);
    // The heap that the chart's memory limit gives.
    variables.merge(
        "PODMUSTER_JAVA_OPTS",
        "-XX:MaxRAM=512m " + SharedClasses.JAVA_OPTION,
        (own, common) -> common + " " + own);
    process = new Daemon("podmuster", command, variables);
  }

  /** The checkout's, unless the image's is named. */
  public static String launcher() {
    return System.getProperty("podmuster.launcher", "bin/podmuster");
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
    return management.text("/readyz").isPresent();
  }

  /** The text of /readyz, once it is ready. */
  public String readiness() {
    return management.text("/readyz").orElseThrow();
  }

  /** The text of /metrics. */
  public String metrics() {
    return management.text("/metrics").orElseThrow();
  }

  /** The sum of a metric's series that have all these labels, each written as name="value". */
  public double metric(String name, String... labels) {
    return management.metric(name, labels);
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
}
