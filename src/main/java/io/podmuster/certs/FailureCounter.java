package io.podmuster.certs;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.jboss.logging.Logger;

/** Counts every failure of a repeated task, and logs a lasting one only once. */
final class FailureCounter {
  private static final Logger LOG = Logger.getLogger(FailureCounter.class);

  private final Counter failures;
  private final String consequence;
  private String last = "";

  FailureCounter(MeterRegistry meters, String source, String consequence) {
    this.consequence = consequence;
    this.failures =
        Counter.builder("podmuster.certificate.errors")
            .description("Failed attempts to read, renew or publish certificates")
            .tag("source", source)
            .register(meters);
  }

  void guard(Runnable task) {
    try {
      task.run();
      last = "";
    } catch (RuntimeException e) {
      failures.increment();
      String problem = String.valueOf(e.getMessage());
      if (!problem.equals(last)) {
        LOG.errorf("%s: %s", consequence, problem);
      }
      last = problem;
    }
  }
}
