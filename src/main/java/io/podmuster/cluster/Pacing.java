package io.podmuster.cluster;

import io.podmuster.settings.ServerSettings;
import io.podmuster.settings.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** When a call is sent: within the rate limit, and again after a Retry-After that is worth it. */
final class Pacing {
  /** As many as kubectl makes. */
  private static final int MOST_RETRIES = 10;

  /** How long one call may spend on Retry-After in all. A longer wait is left to the caller. */
  record Patience(Duration reading, Duration writing, Duration withWebhook) {
    /** One namespace's webhook must not hold up an emergency release for minutes. */
    static final Patience OF_COMMAND =
        new Patience(Duration.ofMinutes(2), Duration.ofMinutes(2), Duration.ofSeconds(10));

    /**
     * Workers are shared by all tenants, so a refused write goes back into its queue. No admission
     * webhook sees a read, and waiting there saves a long list from starting over.
     */
    static final Patience OF_SERVER =
        new Patience(Duration.ofSeconds(10), Duration.ZERO, Duration.ZERO);

    /** The pause before the call is made again; empty if the refusal stands. */
    Optional<Duration> pause(String method, ApiException refusal, Duration waited) {
      Duration limit =
          method.equals("GET") ? reading : refusal.isFromWebhook() ? withWebhook : writing;
      return refusal
          .retryAfter()
          .filter(unused -> refusal.code() == 429 || refusal.code() >= 500)
          .filter(asked -> waited.plus(asked).compareTo(limit) <= 0);
    }
  }

  private final RateLimit rateLimit;
  private final Patience patience;

  private Pacing(ServerSettings settings, Patience patience) {
    this.rateLimit =
        new RateLimit(settings.requestsPerSecond(), settings.requestBurst(), System::nanoTime);
    this.patience = patience;
  }

  static Pacing ofCommand() {
    return new Pacing(Settings.DEFAULTS.server(), Patience.OF_COMMAND);
  }

  static Pacing ofServer(ServerSettings settings) {
    return new Pacing(settings, Patience.OF_SERVER);
  }

  /**
   * The Lease keeps its own pace: neither a backlog of releases nor a long Retry-After may cost the
   * leadership.
   */
  <T> T call(String method, String path, Supplier<T> attempt) {
    if (path.startsWith("/apis/coordination.k8s.io/")) {
      return attempt.get();
    }
    return retrying(
        method,
        () -> {
          sleep(rateLimit.reserve());
          return attempt.get();
        });
  }

  /** Lists and watches are outside the limit too, since every decision rests on them. */
  <T> T open(Supplier<T> attempt) {
    return retrying("GET", attempt);
  }

  private <T> T retrying(String method, Supplier<T> attempt) {
    Duration waited = Duration.ZERO;
    for (int retries = 0; retries < MOST_RETRIES; retries++) {
      try {
        return attempt.get();
      } catch (ApiException e) {
        Duration pause = patience.pause(method, e, waited).orElseThrow(() -> e);
        sleep(pause);
        waited = waited.plus(pause);
      }
    }
    return attempt.get();
  }

  private static void sleep(Duration pause) {
    try {
      TimeUnit.NANOSECONDS.sleep(pause.toNanos());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ApiException("interrupted while waiting to call the API server", e);
    }
  }
}
