package io.podmuster.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.cluster.Pacing.Patience;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacingTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a command waits to read, command, GET, 429, false, 32, 0, true",
    "a command waits to write, command, PATCH, 429, false, 32, 0, true",
    "a server that is shutting down is waited for, command, GET, 503, false, 5, 0, true",
    "a conflict is the caller's to mend, command, POST, 409, false, 1, 0, false",
    "a refusal that names no time stands, command, GET, 429, false, '', 0, false",
    "a command gives up after two minutes, command, GET, 429, false, 32, 96, false",
    "a command gives a webhook a moment, command, PATCH, 429, true, 2, 0, true",
    "but not a minute, command, PATCH, 429, true, 60, 0, false",
    "the server waits to read, server, GET, 429, false, 4, 4, true",
    "but not for long, server, GET, 429, false, 4, 8, false",
    "a worker never sleeps for a webhook, server, PATCH, 429, true, 1, 0, false",
    "nor for any other refused write, server, POST, 429, false, 1, 0, false"
  })
  void waitsOnlyWhereItHelps(
      String story,
      String who,
      String method,
      int code,
      boolean webhook,
      String asked,
      int waited,
      boolean waits) {
    Patience patience = who.equals("server") ? Patience.OF_SERVER : Patience.OF_COMMAND;
    String message = webhook ? "admission webhook \"a.example\" denied the request" : "busy";
    ApiException refusal =
        new ApiException(code, Field.of(Json.object().put("message", message)), asked);

    assertThat(patience.pause(method, refusal, Duration.ofSeconds(waited)).isPresent())
        .isEqualTo(waits);
  }

  @Test
  void aBurstGoesAtOnceAndTheRestAtTheRate() {
    RateLimit limit = new RateLimit(10, 3, () -> 0);

    assertThat(waitsInMillis(limit, 6)).containsExactly(0L, 0L, 0L, 100L, 200L, 300L);
  }

  @Test
  void aQuietTimeEarnsNoMoreThanTheBurst() {
    AtomicLong now = new AtomicLong(Long.MAX_VALUE);
    RateLimit limit = new RateLimit(10, 2, now::get);
    waitsInMillis(limit, 5);
    now.addAndGet(Duration.ofHours(1).toNanos());

    assertThat(waitsInMillis(limit, 3)).containsExactly(0L, 0L, 100L);
  }

  private static List<Long> waitsInMillis(RateLimit limit, int calls) {
    return Stream.generate(limit::reserve).limit(calls).map(Duration::toMillis).toList();
  }
}
