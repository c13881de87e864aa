package io.podmuster.offload;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.offload.plan.OffloadGroupKey;
import io.podmuster.offload.plan.ReportedStatus;
import io.podmuster.settings.OffloadSettings.Timings;
import io.podmuster.settings.Settings;
import io.podmuster.testing.Fixtures;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Polls of a site that fails and caches as the Slurm plugin does. */
class ReportedStatusesTest {
  private static final Timings TIMINGS = Settings.DEFAULTS.offload().timings("hpc");

  private final Set<String> purged = new HashSet<>();
  private final Map<String, Field> serverCache = new HashMap<>();
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Instant cachedUntil = Instant.MIN;
  private Duration cache = Duration.ofSeconds(10);
  private boolean isDown;
  private int requests;
  private final ReportedStatuses statuses = new ReportedStatuses(() -> now);

  @ParameterizedTest(name = "{1} of {0} groups, with a cache of {2} s")
  @CsvSource({
    "1, 1, 10",
    "2, 1, 10",
    "2, 2, 10",
    "50, 1, 0",
    "50, 3, 10",
    "50, 3, 11",
    "200, 12, 11",
    "40, 40, 11"
  })
  void onlyForgottenGroupsAreLostAndTheOthersGetTheirStatus(
      int groups, int forgotten, int cacheSeconds) {
    cache = Duration.ofSeconds(cacheSeconds);
    follow(groups);
    IntStream.range(0, forgotten).forEach(i -> purged.add("g" + i));

    pollFor(Duration.ofMinutes(9));
    assertThat(lost()).isEmpty();
    pollFor(Duration.ofMinutes(21));

    assertThat(lost()).isEqualTo(purged);
    assertThat(statuses.latest().values())
        .filteredOn(ReportedStatus::isKnown)
        .hasSize(groups - forgotten)
        .allMatch(lastReport -> lastReport.askedAt().isAfter(now.minusSeconds(30)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 200})
  void anOutageLosesNoGroupAndCostsFewRequests(int groups) {
    follow(groups);
    isDown = true;

    pollFor(Duration.ofHours(1));
    assertThat(lost()).isEmpty();
    assertThat(requests).as("in 360 polls").isLessThan(360 * 10);
    isDown = false;
    pollFor(Duration.ofSeconds(10));

    assertThat(statuses.latest().values()).hasSize(groups).allMatch(ReportedStatus::isKnown);
  }

  @Test
  void neitherAnOutageNorAnEarlierFailureCountsTowardsALoss() {
    follow(2);
    purged.add("g0");
    pollFor(Duration.ofMinutes(9));
    purged.clear();
    pollFor(Duration.ofMinutes(1));
    purged.add("g0");
    pollFor(Duration.ofMinutes(9));
    isDown = true;
    pollFor(Duration.ofHours(1));
    isDown = false;

    pollFor(Duration.ofMinutes(9));

    assertThat(lost()).isEmpty();
  }

  private void follow(int groups) {
    for (int i = 0; i < groups; i++) {
      statuses.follow(
          new OffloadGroupKey("team-a", "g" + i),
          List.of(Fixtures.object("{metadata: {uid: g" + i + "}}")));
    }
  }

  private Set<String> lost() {
    return statuses.latest().entrySet().stream()
        .filter(entry -> entry.getValue().isLost(TIMINGS))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private void pollFor(Duration length) {
    Site site = new Plugin();
    for (Instant end = now.plus(length); now.isBefore(end); now = now.plus(TIMINGS.poll())) {
      try {
        statuses.poll(site, TIMINGS);
      } catch (SiteException e) {
        assertThat(isDown).isTrue();
      }
    }
  }

  private final class Plugin extends World {
    private final Field running =
        Fixtures.object("{containers: [{name: main, state: {running: {}}}]}");

    @Override
    public Map<String, Field> status(List<PodReference> asked) {
      requests++;
      if (!ReportedStatusesTest.this.now.isBefore(cachedUntil)) {
        if (isDown || asked.stream().anyMatch(pod -> purged.contains(pod.uid()))) {
          throw SiteException.answered(500, "/status");
        }
        asked.forEach(pod -> serverCache.put(pod.uid(), running));
        cachedUntil = ReportedStatusesTest.this.now.plus(cache);
      }
      return Map.copyOf(serverCache);
    }
  }
}
