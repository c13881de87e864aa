package io.podmuster.soak;

import io.podmuster.e2e.harness.Api;

/**
 * The API server's own count of calls to Podmuster that failed or were denied. It includes those
 * that failed open and those made for controllers, which no client here would see.
 */
final class FailedAdmissions {
  private final Api api;
  private long counted;
  private long carried;

  FailedAdmissions(Api api) {
    this.api = api;
    counted = read();
  }

  /** The number since the last call. */
  long take() {
    long now = read();
    long fresh = carried + now - counted;
    counted = now;
    carried = 0;
    return fresh;
  }

  /** A new API server counts from zero. */
  void beforeRestart() {
    carried = take();
    counted = 0;
  }

  private long read() {
    return api.request("GET", "/metrics")
        .succeeded()
        .asText()
        .lines()
        .filter(
            line ->
                line.startsWith("apiserver_admission_webhook_rejection_count{")
                    || line.startsWith("apiserver_admission_webhook_fail_open_count{"))
        .filter(line -> line.contains("podmuster.io"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .sum();
  }
}
