package io.podmuster.settings;

import java.time.Duration;
import java.util.List;

/**
 * The certificates of {@code podmuster serve}. These keys are read once, at start. The first five
 * apply where Podmuster issues its own.
 *
 * @param service the name of the Service through which the API server calls
 * @param extraNames further DNS names or IP addresses for the serving certificate
 * @param overlap how long a new CA is published before it is used, and an old one after
 * @param clientCaFile turns on mutual TLS: reviews need a client certificate from one of these CAs
 * @param clientNames the common names that such a certificate may have; empty for any
 */
public record CertificateSettings(
    String service,
    List<String> extraNames,
    Duration caLifetime,
    Duration servingLifetime,
    Duration overlap,
    String clientCaFile,
    List<String> clientNames) {
  static final CertificateSettings DEFAULTS =
      new CertificateSettings(
          "podmuster",
          List.of(),
          Duration.ofDays(365),
          Duration.ofDays(7),
          Duration.ofMinutes(10),
          "",
          List.of());

  public CertificateSettings {
    extraNames = List.copyOf(extraNames);
    clientNames = List.copyOf(clientNames);
    require(overlap.toSeconds() >= 1, "overlap must be at least 1s");
    require(servingLifetime.toSeconds() >= 10, "servingLifetime must be at least 10s");
    // Rotation starts with a third of the lifetime left, and has to switch before that is over.
    // Duration.multipliedBy would start BigDecimal, which is slow on Java 25, in every command.
    require(
        caLifetime.toMillis() / 6 >= overlap.toMillis(),
        "caLifetime must be at least six times overlap");
    require(caLifetime.toDays() <= 36_500, "caLifetime must be at most 36500d");
    require(clientNames.isEmpty() || !clientCaFile.isEmpty(), "clientNames needs clientCaFile");
    require(service.matches("[a-z0-9-]{1,63}"), "service must be the name of a Service");
    for (String name : extraNames) {
      require(
          name.matches("[\\w*.:-]{1,253}"),
          "extraNames holds \"" + name + "\", which is no DNS name or IP address");
    }
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
