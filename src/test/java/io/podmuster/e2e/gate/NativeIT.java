package io.podmuster.e2e.gate;

import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.KUBERNETES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.gate.Scene.Story;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Level;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import io.podmuster.testing.GangSample;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The kubernetes provider on an API server that drops {@code spec.schedulingGroup}: its objects are
 * made, and its pods stay held. The tests in {@code io.podmuster.gate} release native pods.
 */
class NativeIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String DROPPED = "SchedulingGroupDropped";
  private static final List<Kind> KINDS = List.of(Native.WORKLOAD, Native.POD_GROUP);
  private static final List<Level> LEVELS = List.of(WORKLOAD, Level.REPLICA, Level.ROLE);

  @TestFactory
  List<DynamicTest> makesTheGroupsAndHoldsThePods() {
    List<Story> stories = new ArrayList<>();
    for (GangSample sample : GangSample.values()) {
      Level level = LEVELS.get(stories.size() % LEVELS.size());
      stories.add(
          new Story(
              sample + " at level " + level, KUBERNETES, scene -> kind(scene, sample, level)));
    }
    stories.add(new Story("the minimum follows the workload", KUBERNETES, NativeIT::scaling));
    stories.add(
        new Story(
            "a protected group that is deleted under held pods comes back",
            KUBERNETES,
            NativeIT::deletedGroup));
    return Scene.concurrently(e2e, stories);
  }

  private static void kind(Scene scene, GangSample sample, Level level) {
    scene.run(sample, level);

    scene.awaitMinimums(
        sample.minimums(level).stream().map(Long::intValue).toArray(Integer[]::new));
    for (Field pod : Scene.fields(scene.e2e.awaitPods(sample.pods(), Scene::isHeld))) {
      scene.awaitHeldBecause(Meta.name(pod), DROPPED);
      assertThat(pod.label(Keys.ROLE).text()).isNotEmpty();
      assertThat(scene.api.exists(scene.groupKind, pod.label(Keys.GROUP).text())).isTrue();
    }
    assertThat(scene.groups())
        .allSatisfy(
            group -> {
              assertThat(Meta.controller(group).get("kind").text()).isEqualTo(sample.ownerKind());
              assertThat(group.annotation("podmuster.io/format").text()).isEqualTo("1");
              assertThat(group.get("spec", "minResources").isAbsent()).isTrue();
            });
    if (!sample.ownerKind().isEmpty()) {
      scene.e2e.awaitEvent("w", DROPPED);
    }
  }

  private static void scaling(Scene scene) {
    scene.run(GangSample.STATEFUL_SET, WORKLOAD);
    scene.awaitMinimums(3);
    scene.api.patch(Kinds.STATEFUL_SET, "w/scale", "spec: {replicas: 5}");
    scene.awaitMinimums(5);
    scene.api.patch(Kinds.STATEFUL_SET, "w/scale", "spec: {replicas: 2}");
    scene.awaitMinimums(2);
  }

  private static void deletedGroup(Scene scene) {
    scene.run(GangSample.JOB, WORKLOAD);
    Field group = scene.awaitOnlyGroup();
    scene.protect(group);

    scene.api.delete(scene.groupKind, Meta.name(group));

    assertThat(scene.awaitSuccessor(group).get("spec").node()).isEqualTo(group.get("spec").node());
  }

  @Test
  void enablingTheApiReleasesNoPodThatLostItsLinkButTheCommandDoes() {
    Scene scene = new Scene(e2e, KUBERNETES);
    try {
      e2e.testbed().crds().uninstall(scene.groupKind);
      scene.run(GangSample.STATEFUL_SET, WORKLOAD);
      assertThat(scene.awaitHeldBecause("w-0", DROPPED))
          .contains("Recreate the pods once the API server runs with the feature gate");
      assertThat(e2e.awaitEvent("w", DROPPED).path("type").asText()).isEqualTo("Warning");
    } finally {
      e2e.testbed().crds().install(scene.groupKind);
    }
    scene.awaitMinimums(3);

    Command why = e2e.cli("why", "statefulset/w", "-n", e2e.namespace());
    assertThat(why.out())
        .contains("Never: the API server dropped spec.schedulingGroup from 3 pods");
    assertThat(why.exitCode()).isEqualTo(1);

    assertThat(e2e.cli("release", "-n", e2e.namespace()).succeeded().replace(e2e.namespace(), "ns"))
        .contains(
            "3 of 3 gated pods released",
            """
            These start one by one, because the API server dropped their spec.schedulingGroup:
              StatefulSet ns/w: 3 pods
            """);
    e2e.awaitPods(3, pod -> Pods.hasNode(Field.of(pod)));
  }

  @Test
  void warnsThatTheOlderApiFixesTheMinimumAndCatchesUpAfterAnUpgrade() {
    Scene scene = new Scene(e2e, KUBERNETES);
    Kind older = Kind.namespaced("scheduling.k8s.io", "PodGroup", "podgroups", "v1alpha2");
    try {
      KINDS.forEach(kind -> e2e.testbed().crds().serveOnly(kind, "v1alpha2"));

      scene.operators.run(
          GangSample.STATEFUL_SET
              .yaml(WORKLOAD, KUBERNETES)
              .replace("\"spec\":{", "\"spec\":{\"priorityClassName\":\"urgent\","));
      e2e.awaitPods(3, Scene::isHeld);
      JsonNode spec =
          Await.until("a group", () -> scene.api.list(older), groups -> !groups.isEmpty())
              .get(0)
              .path("spec");
      assertThat(spec.at("/podGroupTemplateRef/workload/podGroupTemplateName").asText())
          .isEqualTo("workload");
      assertThat(spec.path("priorityClassName").asText()).isEqualTo("urgent");

      // A group whose pods are all held would simply be replaced.
      e2e.cli("release", "-n", e2e.namespace()).succeeded();
      scene.api.patch(Kinds.STATEFUL_SET, "w", "spec: {replicas: 4}");
      e2e.await(Kinds.POD, "w-3");
      e2e.cli("release", "-n", e2e.namespace()).succeeded();

      assertThat(e2e.awaitEvent("w", "MinimumImmutable").path("message").asText())
          .contains("should now be 4, but stays 3");
      assertThat(scene.api.list(older).get(0).path("spec")).isEqualTo(spec);

      KINDS.forEach(kind -> e2e.testbed().crds().serveOnly(kind, "v1beta1"));
      scene.awaitMinimums(4);
      Await.until(
          "the Workload to follow",
          () -> scene.api.list(Native.WORKLOAD).get(0).findPath("minCount").asInt() == 4);
    } finally {
      KINDS.forEach(e2e.testbed().crds()::install);
    }
  }
}
