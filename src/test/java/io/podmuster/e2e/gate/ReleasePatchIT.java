package io.podmuster.e2e.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.PatchType;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.gate.plan.Action;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A release asks for an answer that it cannot read, and must still understand a failure. */
class ReleasePatchIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  @Test
  void itLiftsTheGateAndWritesTheRank() {
    release("held", hold("held"));

    JsonNode pod = e2e.api().get(Kinds.POD, "held");
    assertThat(E2e.gates(pod)).isEmpty();
    assertThat(Field.of(pod).label(Keys.RANK).text()).isEqualTo("3");
  }

  @Test
  void aNamesakeIsToldFromARefusal() {
    JsonNode predecessor = hold("first");
    hold("second");

    assertThatExceptionOfType(ApiException.class)
        .isThrownBy(() -> release("second", predecessor))
        .matches(failure -> failure.code() == 422 && failure.isGoneOrReplaced())
        .withMessageContaining("metadata.uid");
    assertThat(E2e.gates(e2e.api().get(Kinds.POD, "second"))).containsExactly(Keys.POD_GROUP_GATE);
  }

  private static JsonNode hold(String name) {
    return e2e.api()
        .create(
            "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {containers: [{name: a, image: a}], schedulingGates: [{name: %s}]}}"
                .formatted(name, Keys.POD_GROUP_GATE));
  }

  private static void release(String name, JsonNode asItWasRead) {
    JsonNode patch = new Action.Release(Field.of(asItWasRead), OptionalLong.of(3)).patch();
    try (Cluster cluster = Cluster.connect(e2e.testbed().kubeconfig(), null)) {
      cluster.patchIgnoringAnswer(Kinds.POD, e2e.namespace(), name, PatchType.STRATEGIC, patch);
    }
  }
}
