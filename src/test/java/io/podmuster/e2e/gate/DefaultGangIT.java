package io.podmuster.e2e.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Level;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Workloads;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DefaultGangIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String UNLABELLED =
      GangSample.PYTORCH_JOB
          .yaml(Level.WORKLOAD, Provider.VOLCANO)
          .replace(",\"podmuster.io/gang\":\"workload\"", "");

  private static void setDefault(String value, boolean expected) {
    e2e.api()
        .patch(
            Kinds.NAMESPACE,
            e2e.namespace(),
            "metadata: {labels: {podmuster.io/default-gang: %s}}".formatted(value));
    Await.until(
        "the namespace's label to count",
        () ->
            isGang(e2e.api().dryRun(UNLABELLED.replace("name: w}", "name: probe}")).succeeded())
                == expected);
  }

  private static boolean isGang(JsonNode workload) {
    return !workload.path("spec").findValues(Keys.GANG).isEmpty();
  }

  private static JsonNode replace(Field stored) {
    ObjectNode written = Fixtures.tree(UNLABELLED);
    written.withObject("/metadata").put("resourceVersion", Meta.resourceVersion(stored));
    return e2e.api()
        .request(
            "PUT",
            e2e.api().path(Kubeflow.PYTORCH_JOB, "w"),
            "application/json",
            written.toString())
        .succeeded();
  }

  @Test
  void anUnlabelledWorkloadBecomesAGangAndStaysOneWhenTheDefaultIsTurnedOff() {
    Scene scene = new Scene(e2e, Provider.VOLCANO);
    setDefault("enabled", true);

    scene.operators.run(UNLABELLED);
    scene.awaitReleased(3);
    scene.awaitMinimums(3);

    setDefault("null", false);
    assertThat(isGang(replace(scene.read(Kubeflow.PYTORCH_JOB, "w")))).isTrue();
  }

  @Test
  void aWorkloadThatWasThereBeforeStaysAsItIs() {
    Field stored = Field.of(e2e.api().create(UNLABELLED));

    setDefault("enabled", true);

    assertThat(isGang(replace(stored))).isFalse();
  }

  @Test
  void aPodThatOptsOutIsNotHeld() {
    assertThat(E2e.gates(e2e.api().create(Workloads.pod("labels: {podmuster.io/gang: none}", ""))))
        .isEmpty();
  }
}
