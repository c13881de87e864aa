package io.podmuster.e2e.gate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Neighbour;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Provider;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Other webhooks that refuse, undo or never answer Podmuster's writes. */
class NeighboursIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final Kind GROUP = Coscheduling.POD_GROUP;

  @BeforeEach
  void needsAnApiServerOnLoopback() {
    e2e.testbed().controlPlane();
  }

  @TestFactory
  List<DynamicTest> noAnswerIsTakenForTheStateOfAnObject() {
    List<Scene.Story> stories = new ArrayList<>();
    stories.add(story("a group whose deletion gets 404 goes later", NeighboursIT::deletionRefused));
    stories.add(
        story(
            "a gate that is put back is lifted later",
            scene ->
                releaseRefused(
                    scene,
                    Neighbour.restoring("/spec/schedulingGates"),
                    "put the gate back",
                    true)));
    for (int code : List.of(404, 409, 410, 422)) {
      stories.add(
          story(
              "a release that gets " + code + " is retried",
              scene -> releaseRefused(scene, Neighbour.refusing(code), "not today", code == 404)));
    }
    stories.add(
        story("a group whose creation gets 409 comes later", NeighboursIT::creationRefused));
    stories.add(
        story(
            "a change of a group that gets 409 holds no pod",
            scene -> changeRefused(scene, Neighbour.refusing(409), "not today")));
    stories.add(
        story(
            "a change of a group that is undone is made later",
            scene -> changeRefused(scene, Neighbour.restoring("/spec"), "did not last")));
    stories.add(story("a request id makes no flood of Events", NeighboursIT::requestIds));
    return Scene.concurrently(e2e, stories);
  }

  private static void releaseRefused(
      Scene scene, Function<JsonNode, ObjectNode> behaviour, String why, boolean byHandToo) {
    try (Neighbour neighbour = new Neighbour(scene.api, "UPDATE", Kinds.POD, behaviour)) {
      gang(scene.api, "a", 2);
      assertThat(scene.awaitHeldBecause("a-0", "ReleaseRefused")).contains(why);
      assertThat(failures()).isPositive();
      Await.until("a second attempt", () -> neighbour.calls() > 2);
      if (byHandToo) {
        Command release = scene.e2e.cli("release", "-n", scene.api.namespace());
        assertThat(release.exitCode()).isEqualTo(2);
        assertThat(release.out()).contains("0 of 2 gated pods released");
        assertThat(release.err()).contains("a-0 is still gated", why);
      }
    }
    scene.awaitReleased(2);
  }

  private static void creationRefused(Scene scene) {
    try (Neighbour neighbour = new Neighbour(scene.api, "CREATE", GROUP, Neighbour.refusing(409))) {
      gang(scene.api, "a", 2);
      assertThat(scene.awaitHeldBecause("a-0", "PodGroupRefused")).contains("not today");
      assertThat(neighbour.calls()).isPositive();
    }
    scene.awaitReleased(2);
  }

  private static void changeRefused(
      Scene scene, Function<JsonNode, ObjectNode> behaviour, String why) {
    scene.api.create(pod("a", 0, 2));
    String group = Meta.name(scene.awaitOnlyGroup());
    scene.awaitReleased(1);
    try (Neighbour neighbour = new Neighbour(scene.api, "UPDATE", GROUP, behaviour)) {
      scene.api.create(pod("a", 1, 2).replace("cpu: 1", "cpu: 2"));
      scene.awaitReleased(2);
      assertThat(scene.e2e.awaitEvent(group, "PodGroupRefused").path("message").asText())
          .contains(why);
      assertThat(neighbour.calls()).isPositive();
    }
    scene.e2e.await(GROUP, group, now -> now.at("/spec/minResources/cpu").asText().equals("3"));
  }

  private static void deletionRefused(Scene scene) {
    gang(scene.api, "a", 1);
    String group = Meta.name(scene.awaitOnlyGroup());
    try (Neighbour neighbour = new Neighbour(scene.api, "DELETE", GROUP, Neighbour.refusing(404))) {
      scene.api.delete(Kinds.POD, "a-0");
      scene.e2e.awaitEvent(group, "PodGroupRefused");
      assertThat(neighbour.calls()).isPositive();
    }
    Await.until("the group to go", () -> scene.groups().isEmpty());
  }

  private static void requestIds(Scene scene) {
    try (Neighbour neighbour =
        new Neighbour(scene.api, "UPDATE", Kinds.POD, Neighbour.refusingWithRequestId())) {
      gang(scene.api, "a", 1);
      Await.until("six refusals", () -> neighbour.calls() >= 6);
    }
    scene.awaitReleased(1);
    assertThat(scene.api.list(Kinds.EVENT))
        .filteredOn(event -> event.path("reason").asText().equals("ReleaseRefused"))
        .hasSize(3);
  }

  /** A call that hangs ends only by failing, so with no failure none has made way. */
  @Test
  void aGangIsReleasedAndToldWhileWritesHangInOtherNamespaces() {
    List<Api> stuck =
        IntStream.range(0, 4)
            .mapToObj(i -> e2e.api().in(e2e.namespace() + "-" + i).createNamespace())
            .toList();
    double before = failures();
    try (Neighbour oneGroup =
            new Neighbour(stuck.get(0), "UPDATE", Kinds.POD, Neighbour.hanging());
        Neighbour many = new Neighbour(stuck.get(1), "UPDATE", Kinds.POD, Neighbour.hanging());
        Neighbour groups = new Neighbour(stuck.get(2), "CREATE", GROUP, Neighbour.hanging());
        Neighbour events =
            new Neighbour(stuck.get(3), "CREATE", Kinds.EVENT, Neighbour.hanging())) {
      stuck.get(3).create(guest());
      gang(stuck.get(0), "large", 20);
      for (int i = 0; i < 10; i++) {
        gang(stuck.get(1), "small-" + i, 1);
        gang(stuck.get(2), "small-" + i, 1);
      }
      Await.until(
          "the writes to hang",
          () ->
              oneGroup.calls() > 0
                  && many.calls() >= 4
                  && groups.calls() >= 4
                  && events.calls() > 0);

      gang(e2e.api(), "other", 4);
      e2e.awaitPods(4, pod -> !Scene.isHeld(pod));
      e2e.api().create(guest());
      e2e.awaitEvent("guest", "WaitingForPodGroup");

      assertThat(failures()).isEqualTo(before);
      assertThat(List.of(many.calls(), groups.calls())).allMatch(calls -> calls <= 8);
      assertThat(oneGroup.calls()).isLessThanOrEqualTo(16);
      assertThat(events.calls()).isOne();
    } finally {
      stuck.forEach(Api::emptyNamespace);
    }
  }

  @Test
  void eventsPastTheRationOfANamespaceAreTurnedAwayForNow() {
    try (Cluster cluster = Cluster.connect(e2e.testbed().kubeconfig(), null);
        Events events = new Events(cluster, Clock.fixed(Instant.now(), ZoneOffset.UTC))) {
      String pod = "{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: %s, uid: u%d}}";
      long taken =
          IntStream.range(0, 150)
              .mapToObj(i -> Field.of(Fixtures.tree(pod.formatted(e2e.namespace(), i))))
              .filter(object -> events.record(object, Events.Type.WARNING, "Finding", "text"))
              .count();

      assertThat(List.of(taken, events.dropped())).containsExactly(100L, 50L);
      Await.until("the Events", () -> e2e.api().list(Kinds.EVENT).size() == 100);
    }
  }

  private static double failures() {
    return e2e.podmuster().replica().metric("podmuster_release_failures_total");
  }

  private static Scene.Story story(String name, Consumer<Scene> play) {
    return new Scene.Story(name, Provider.COSCHEDULING, play);
  }

  private static void gang(Api api, String name, int size) {
    IntStream.range(0, size).forEach(i -> api.create(pod(name, i, size)));
  }

  private static String pod(String gang, int index, int size) {
    return """
        apiVersion: v1
        kind: Pod
        metadata:
          name: %1$s-%2$d
          labels: {podmuster.io/gang: workload, podmuster.io/gang-name: %1$s}
          annotations: {podmuster.io/min-count: "%3$d"}
        spec: {schedulerName: scheduler-plugins-scheduler, containers: [{name: a, image: a, resources: {requests: {cpu: 1}}}]}
        """
        .formatted(gang, index, size);
  }

  private static String guest() {
    return """
        apiVersion: v1
        kind: Pod
        metadata: {name: guest, labels: {podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: missing}}
        spec: {schedulerName: scheduler-plugins-scheduler, containers: [{name: a, image: a}]}
        """;
  }
}
