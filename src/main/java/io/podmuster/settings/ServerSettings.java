package io.podmuster.settings;

import java.time.Duration;
import java.util.List;

/**
 * How {@code podmuster serve} runs. These keys are read once, at start.
 *
 * @param namespace where the Lease, the CA Secret and offload records are kept
 * @param excludedNamespaces those that the chart keeps from the webhooks
 * @param releasePods whether the gate controller runs; the observe profile has no right to write
 *     pods
 * @param leaseDuration how long after a leader dies another replica takes over
 * @param requestsPerSecond the most calls to the API server, apart from the Lease, lists and
 *     watches
 * @param requestBurst how many such calls may be made at once after a quiet time
 * @param warmUp how long the server may rehearse reviews before it reports ready
 * @param shutdownDelay how long it keeps serving after SIGTERM, while its endpoint is withdrawn
 * @param bodyTimeout how long a client may take to send a review
 */
public record ServerSettings(
    String namespace,
    List<String> excludedNamespaces,
    boolean releasePods,
    Duration leaseDuration,
    int requestsPerSecond,
    int requestBurst,
    Duration warmUp,
    Duration shutdownDelay,
    Duration bodyTimeout,
    LogFormat logFormat,
    LogLevel logLevel) {
  static final ServerSettings DEFAULTS =
      new ServerSettings(
          "podmuster-system",
          List.of(),
          true,
          Duration.ofSeconds(15),
          500,
          1000,
          Duration.ofSeconds(3),
          Duration.ofSeconds(5),
          Duration.ofSeconds(10),
          LogFormat.TEXT,
          LogLevel.INFO);

  public enum LogFormat {
    TEXT,
    JSON
  }

  public enum LogLevel {
    DEBUG,
    INFO,
    WARN,
    ERROR
  }

  public ServerSettings {
    excludedNamespaces = List.copyOf(excludedNamespaces);
    if (leaseDuration.toSeconds() < 1) {
      throw new IllegalArgumentException("leaseDuration must be at least 1s");
    }
    if (requestsPerSecond < 1) {
      throw new IllegalArgumentException("requestsPerSecond must be at least 1");
    }
    if (requestBurst < 1) {
      throw new IllegalArgumentException("requestBurst must be at least 1");
    }
    if (bodyTimeout.isZero()) {
      throw new IllegalArgumentException("bodyTimeout must be longer than 0s");
    }
  }

  /** Whether nothing in this namespace is sent to Podmuster or watched by it. */
  public boolean leavesAlone(String other) {
    return other.equals("kube-system")
        || other.equals(namespace)
        || excludedNamespaces.contains(other);
  }
}
