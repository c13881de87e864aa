package io.podmuster.soak;

import io.podmuster.e2e.harness.Installation;
import java.time.Duration;

/**
 * How hard and how long to soak.
 *
 * @param values the Helm values
 * @param pause between the starts of two gangs
 * @param calm how long traffic runs on after each fault
 * @param burst the size of the gang whose release is interrupted
 * @param thorough whether each phase waits for its empty groups to go, and not only the last
 */
record Plan(String values, Duration pause, Duration calm, int burst, boolean thorough) {
  /** The shipped Lease, shutdown delay and webhook time-out. Only the CA's overlap is shortened. */
  static final Plan FULL =
      new Plan(
          "{certificates: {mode: selfSigned}, webhooks: {timeoutSeconds: 3}, settings: {certificates: {overlap: 5s}, %s}}"
              .formatted(Installation.STOCK_SCHEDULER_BINDS),
          Duration.ofMillis(400),
          Duration.ofSeconds(3),
          150,
          true);

  static final Plan SHORT =
      new Plan(
          "{certificates: {mode: selfSigned}, settings: {certificates: {overlap: 1s}, server: {leaseDuration: 3s, shutdownDelay: 3s}, %s}}"
              .formatted(Installation.STOCK_SCHEDULER_BINDS),
          Duration.ofMillis(700),
          Duration.ZERO,
          80,
          false);

  /** Under the controller's one-minute sweep, which would otherwise hide a lost event. */
  static final Duration PATIENCE = Duration.ofSeconds(45);
}
