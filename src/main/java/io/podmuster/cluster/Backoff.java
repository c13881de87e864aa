package io.podmuster.cluster;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A pause that doubles with each failure up to a cap, with some jitter so that retries spread out.
 */
public record Backoff(Duration first, Duration cap) {
  public Duration after(int failures) {
    long doubled = first.toMillis() << Math.min(Math.max(failures - 1, 0), 20);
    long millis = Math.min(doubled, cap.toMillis());
    return Duration.ofMillis(millis - ThreadLocalRandom.current().nextLong(millis / 5 + 1));
  }
}
