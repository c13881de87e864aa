package io.podmuster.certs;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import java.util.function.Supplier;

/** The expiry metric. */
final class ExpiryMetric {
  private ExpiryMetric() {}

  static void export(
      MeterRegistry meters, String certificate, Supplier<Optional<Credential>> current) {
    Gauge.builder(
            "podmuster.certificate.expiry.timestamp",
            () ->
                current.get().map(now -> (double) now.expiry().getEpochSecond()).orElse(Double.NaN))
        .description("When a certificate expires")
        .baseUnit("seconds")
        .tag("certificate", certificate)
        .register(meters);
  }
}
