package io.podmuster.settings;

import java.time.Duration;

/**
 * How {@code podmuster serve} runs. These keys are read once, at start.
 *
 * @param namespace where the Lease, the CA Secret and offload records are kept
 * @param releasePods whether the gate controller runs; the observe profile has no right to write
 *     pods
 * @param warmUp how long the server may rehearse reviews before it reports ready
 * @param shutdownDelay how long it keeps serving after SIGTERM, while its endpoint is withdrawn
 * @param bodyTimeout how long a client may take to send a review
 */
public record ServerSettings(
    String namespace,
    boolean releasePods,
    Duration warmUp,
    Duration shutdownDelay,
    Duration bodyTimeout,
    LogFormat logFormat,
    LogLevel logLevel) {
  static final ServerSettings DEFAULTS =
      new ServerSettings(
          "podmuster-system",
          true,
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
    if (bodyTimeout.isZero()) {
      throw new IllegalArgumentException("bodyTimeout must be longer than 0s");
    }
  }
}
