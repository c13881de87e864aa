package io.podmuster.e2e.gate;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.gate.Scene.Story;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.testing.Await;
import io.podmuster.testing.GangSample;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * What a group asks of its scheduler once Kubernetes' own controllers end or scale its workload.
 */
class NoHarmIT {
  @RegisterExtension static final E2e e2e = E2e.withSettings(Installation.STOCK_SCHEDULER_BINDS);

  @TestFactory
  List<DynamicTest> noHarm() {
    return Scene.concurrently(
        e2e,
        List.of(
            new Story(
                "a failed Job keeps no group, though its pods stay",
                COSCHEDULING,
                NoHarmIT::failedJob),
            new Story(
                "a scale-up without room leaves the minimum", COSCHEDULING, NoHarmIT::scaleUp),
            new Story(
                "a waiting group moves to its namespace's queue",
                VOLCANO,
                NoHarmIT::namespaceQueue)));
  }

  private static void failedJob(Scene scene) {
    scene.e2e.kubelet().automate();
    scene.runOnNodes(
        GangSample.JOB
            .yaml(WORKLOAD, COSCHEDULING)
            .replace("completions: 3", "completions: 3, backoffLimit: 0"));
    JsonNode first =
        scene.e2e.awaitPods(3, pod -> pod.at("/status/phase").asText().equals("Running")).get(0);
    String pod = Meta.name(Field.of(first));

    scene.e2e.kubelet().fail(pod);

    Await.until("the group to go", () -> scene.groups().isEmpty());
    assertThat(scene.api.exists(Kinds.POD, pod)).isTrue();
  }

  private static void scaleUp(Scene scene) {
    scene.e2e.kubelet().automate();
    scene.runOnNodes(
        GangSample.STATEFUL_SET
            .yaml(WORKLOAD, COSCHEDULING)
            .replace("\"requests\":{\"cpu\":\"10m\"}", "\"limits\":{\"nvidia.com/gpu\":5}"));
    scene.e2e.awaitPods(3, pod -> Pods.hasNode(Field.of(pod)));

    scene.api.patch(Kinds.STATEFUL_SET, "w/scale", "spec: {replicas: 4}");
    scene.awaitReleased(4);

    Field spec = scene.awaitOnlyGroup().get("spec");
    assertThat(spec.get("minMember").numberOr(0)).isEqualTo(3);
    assertThat(spec.get("minResources").key("nvidia.com/gpu").text()).isEqualTo("15");
    // Other tests need these GPUs.
    scene.api.delete(Kinds.STATEFUL_SET, "w");
    Await.until("the pods to go", () -> scene.api.list(Kinds.POD).isEmpty());
  }

  private static void namespaceQueue(Scene scene) {
    Field job = scene.run(GangSample.JOB, WORKLOAD);
    scene.awaitReleased(3);
    assertThat(scene.awaitOnlyGroup().get("spec", "queue").text()).isEqualTo("default");

    scene.api.patch(
        Kinds.NAMESPACE,
        Meta.namespace(job),
        "metadata: {annotations: {scheduling.volcano.sh/queue-name: small}}");

    Await.until("the group to move", () -> scene.awaitOnlyGroup().get("spec", "queue").is("small"));
  }
}
