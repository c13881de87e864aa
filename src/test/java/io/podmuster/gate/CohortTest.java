package io.podmuster.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Workloads;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class CohortTest {
  @Test
  void anIdStaysShortAndStillTellsPodsApart() {
    String padding = "x".repeat(10_000);

    assertThat(idOf(padding + "a")).hasSizeLessThan(100).isNotEqualTo(idOf(padding + "b"));
  }

  @Test
  void theNameOfItsGroupStaysShortToo() {
    String annotations =
        "annotations: {%s: volcano, %s: %s}"
            .formatted(Keys.PROVIDER, Keys.POD_GROUP_NAME, "x".repeat(10_000));

    GroupKey key = GroupKey.namedBy(Fixtures.object(Workloads.pod(annotations, ""))).orElseThrow();

    assertThat(key.name()).hasSize(254);
  }

  private static String idOf(String size) {
    Membership member = new Membership(Kinds.JOB, "job", "", "", "main", "", OptionalLong.empty());
    String pod = Workloads.pod("annotations: {%s: %s}".formatted(LwsKeys.SIZE, size), "");
    return Cohort.idOf(Fixtures.object(pod), new Seat(member, Level.WORKLOAD));
  }
}
