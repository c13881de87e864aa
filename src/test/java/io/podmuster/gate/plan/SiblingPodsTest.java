package io.podmuster.gate.plan;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Position;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Workloads;
import org.junit.jupiter.api.Test;

class SiblingPodsTest {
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

    GroupKey key =
        GroupKey.namedBy(Fixtures.object(Workloads.pod(annotations, "")), REGISTRY).orElseThrow();

    assertThat(key.name()).hasSize(254);
  }

  private static String idOf(String uid) {
    Membership member =
        Membership.of(REGISTRY.definitionOf(Kinds.JOB), "job", "main", Position.NONE);
    String pod = Workloads.pod("ownerReferences: [{uid: %s, controller: true}]".formatted(uid), "");
    return SiblingPods.idOf(Fixtures.object(pod), new GroupMembership(member, Level.WORKLOAD));
  }
}
