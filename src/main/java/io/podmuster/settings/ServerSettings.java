package io.podmuster.settings;

import java.time.Duration;

/**
 * How {@code podmuster serve} runs. These keys are read once, at start.
 *
 * @param namespace where the Lease, the CA Secret and offload records are kept
 * @param releasePods whether the gate controller runs; the observe profile has no right to write
 *     pods
 * @param leaseDuration how long after a leader dies another replica takes over
 * @param warmUp how long the server may rehearse reviews before it reports ready
 * @param shutdownDelay how long it keeps serving after SIGTERM, while its endpoint is withdrawn
 * @param bodyTimeout how long a client may take to send a review
 */
public record ServerSettings(
    String namespace,
    boolean releasePods,
    Duration leaseDuration,
    Duration warmUp,
    Duration shutdownDelay,
    Duration bodyTimeout,
    LogFormat logFormat,
    LogLevel logLevel) {
  static final ServerSettings DEFAULTS =
      new ServerSettings(
          "podmuster-system",
          true,
          Duration.ofSeconds(15),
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
    if (leaseDuration.toSeconds() < 1) {
      throw new IllegalArgumentException("leaseDuration must be at least 1s");
    }
    if (bodyTimeout.isZero()) {
      throw new IllegalArgumentException("bodyTimeout must be longer than 0s");
    }
  }
}
