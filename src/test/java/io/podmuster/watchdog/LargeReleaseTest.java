package io.podmuster.watchdog;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.testing.Fixtures;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LargeReleaseTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "hundreds in a row hold off the report, 1000, 5, 1000, true",
    "a small gang does not, 16, 5, 0, false",
    "nor does a release that has stalled, 1000, 5, 3000, false",
    "nor do many that come apart, 1000, 3000, 0, false",
    "nor does one that never ends, 1300, 100, 0, false"
  })
  void holdsOff(String story, int pods, long millisApart, long millisSince, boolean expected) {
    LargeRelease release = new LargeRelease();
    Instant now = Instant.EPOCH;
    for (int i = 0; i < pods; i++) {
      now = now.plusMillis(millisApart);
      release.lifted(now);
    }

    assertThat(release.isUnderWay(now.plusMillis(millisSince))).isEqualTo(expected);
  }

  @Test
  void onlyTheLossOfPodmustersGateIsALift() {
    Field held = pod("{name: podmuster.io/pod-group}, {name: other}");
    Field released = pod("{name: other}");

    assertThat(LargeRelease.isLift(held, released)).isTrue();
    assertThat(LargeRelease.isLift(held, Field.ABSENT)).isFalse();
    assertThat(LargeRelease.isLift(Field.ABSENT, released)).isFalse();
    assertThat(LargeRelease.isLift(released, pod(""))).isFalse();
  }

  private static Field pod(String gates) {
    return Field.of(Fixtures.tree("{spec: {schedulingGates: [%s]}}".formatted(gates)));
  }
}
