package io.podmuster.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.testing.EveryKind;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.TemplateFault;
import io.podmuster.testing.TrainerSamples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletedTemplatesTest {
  private static final String MOUNTS =
      "volumeMounts: [{name: data, mountPath: /d}, {name: typo, mountPath: /t}]";

  @Test
  void addsOnlyTheVolumesThatTheOperatorSupplies() {
    ObjectNode set =
        EveryKind.STATEFUL_SET.around(Fixtures.tree(TemplateFault.template("", MOUNTS)));
    set.withObjectProperty("spec")
        .putArray("volumeClaimTemplates")
        .add(Fixtures.tree("{metadata: {name: data}}"));

    assertThat(completed(set.toString()).template().at("/spec/volumes").findValuesAsText("name"))
        .containsExactly("data");
  }

  @Test
  void givesARuntimeWhatATrainJobWould() {
    JsonNode spec =
        completed(
                TrainerSamples.runtime(
                    "{}",
                    "resourceClaims: [{name: gpu}], containers: [{name: node, " + MOUNTS + "}]"))
            .template()
            .get("spec");

    assertThat(spec.get("volumes")).hasSize(2);
    assertThat(spec.at("/containers/0/image").asText()).isNotEmpty();
    assertThat(spec.at("/resourceClaims/0/resourceClaimTemplateName").asText()).isNotEmpty();
    assertThat(spec.get("restartPolicy").asText()).isEqualTo("OnFailure");
  }

  @ParameterizedTest
  @CsvSource({
    "template.spec.containers[0].resources.limits[nvidia.com/gpu], spec.trainer.resourcesPerNode.limits[nvidia.com/gpu]",
    "template.spec.containers[0].image, spec.trainer.image",
    "template.spec.dnsPolicy, spec.runtimeRef"
  })
  void leadsTheApiServersPathBackToTheUsersField(String reported, String field) {
    String yaml =
        TrainerSamples.runtime("{}", TrainerSamples.PLAIN_NODE)
            + TrainerSamples.trainJob(
                "trainer: {image: a, resourcesPerNode: {limits: {nvidia.com/gpu: 1}}}");

    assertThat(completed(yaml).locate(reported)).hasToString(field);
  }

  private static CompletedTemplates.Completed completed(String yaml) {
    return CompletedTemplates.of(Fixtures.workload(yaml)).get(0);
  }
}
