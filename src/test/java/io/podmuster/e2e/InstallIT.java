package io.podmuster.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.kube.Keys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class InstallIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  @Test
  void aGangPodIsGated() {
    JsonNode pod =
        e2e.api()
            .create(
                "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: a}}, spec: {schedulerName: scheduler-plugins-scheduler, containers: [{name: a, image: a}]}}");
    assertThat(E2e.gates(pod)).containsExactly(Keys.POD_GROUP_GATE);
  }
}
