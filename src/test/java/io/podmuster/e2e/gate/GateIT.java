package io.podmuster.e2e.gate;

import static io.podmuster.model.Level.EXISTING;
import static io.podmuster.model.Level.REPLICA;
import static io.podmuster.model.Level.WORKLOAD;
import static io.podmuster.testing.Provider.COSCHEDULING;
import static io.podmuster.testing.Provider.VOLCANO;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.testing.Await;
import io.podmuster.testing.GangSample;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The gate's promises, and what disturbs the whole cluster: restarts and APIs that come and go. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GateIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String THEIRS =
      "{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: theirs}, spec: {minMember: 3}}";

  @Test
  @Order(1) // It reads a counter of the process, to which another test's last releases could add.
  void ungatesNoPodBeforeItsGroupExistsAndWritesEachOnce() {
    Scene scene = new Scene(e2e, COSCHEDULING);
    String start =
        scene
            .api
            .request("GET", scene.api.path(Kinds.POD, ""))
            .body()
            .at("/metadata/resourceVersion")
            .asText();
    double before = e2e.podmuster().replica().metric("podmuster_gate_wait_seconds_count");

    scene.operators.run(
        GangSample.LWS_HASH.yaml(REPLICA, COSCHEDULING).replace("size: 3", "size: 2"));
    scene.operators.run(GangSample.JOB.yaml(WORKLOAD, COSCHEDULING).replace(": 3", ": 40"));
    scene.awaitReleased(44);

    // All kinds share one etcd here, so resourceVersions order every write.
    Map<String, Long> made = new HashMap<>();
    scene
        .groups()
        .forEach(
            group -> {
              assertThat(group.get("metadata", "generation").numberOr(0)).isEqualTo(1);
              made.put(Meta.name(group), Long.parseLong(Meta.resourceVersion(group)));
            });
    Map<String, List<Field>> history =
        e2e.kubectl(
                "get",
                "--raw",
                scene.api.path(Kinds.POD, "")
                    + "?watch=true&timeoutSeconds=2&resourceVersion="
                    + start)
            .succeeded()
            .lines()
            .map(line -> Field.of(Json.parse(line)).get("object"))
            .collect(Collectors.groupingBy(Meta::uid));
    assertThat(history.values())
        .hasSize(44)
        .allSatisfy(
            states -> {
              assertThat(states)
                  .extracting(Pods::gates)
                  .containsExactly(List.of(Keys.POD_GROUP_GATE), List.of());
              assertThat(Long.parseLong(Meta.resourceVersion(states.get(1))))
                  .isGreaterThan(made.get(states.get(1).label(Keys.GROUP).text()));
            });
    assertThat(e2e.podmuster().replica().metric("podmuster_gate_wait_seconds_count") - before)
        .isEqualTo(44);
  }

  @Test
  void holdsPodsForSomeoneElsesGroupAndSaysWhy() {
    Scene scene = new Scene(e2e, COSCHEDULING);
    Replica replica = e2e.podmuster().replica();
    scene.run(GangSample.STATEFUL_SET, EXISTING);

    assertThat(scene.awaitHeldBecause("w-2", "WaitingForPodGroup"))
        .isEqualTo(
            "Waiting for podgroups.scheduling.x-k8s.io/theirs, which does not exist yet and is not Podmuster's to make.");
    Await.until(
        "the metrics",
        () ->
            replica.metric("podmuster_gated_pods") >= 3
                && replica.metric("podmuster_oldest_gated_pod_age_seconds") >= 1);
    assertThat(replica.metric("podmuster_waiting_groups", "reason=\"WaitingForPodGroup\""))
        .isPositive();

    scene.api.create(THEIRS);
    scene.awaitReleased(3);
  }

  @Test
  void strandsNoPodOverACrashWhileItsApiIsInstalled() {
    Scene scene = new Scene(e2e, VOLCANO);
    try {
      e2e.testbed().crds().uninstall(scene.groupKind);
      scene.run(GangSample.LWS_ORDINAL, REPLICA);
      assertThat(scene.awaitHeldBecause("w-0", "PodGroupAPIUnavailable"))
          .endsWith("but the cluster does not serve podgroups.scheduling.volcano.sh.");
      scene.operators.run(GangSample.JOB.yaml(EXISTING, COSCHEDULING));
      e2e.awaitPods(9, Scene::isHeld);

      e2e.podmuster().killAll();
      scene.api.create(THEIRS);
      e2e.podmuster().start();

      e2e.awaitPods(9, pod -> Scene.isHeld(pod) == Field.of(pod).label(LwsKeys.NAME).isPresent());
    } finally {
      e2e.testbed().crds().install(scene.groupKind);
    }
    scene.awaitReleased(9);
    scene.awaitMinimums(3, 3);
  }

  @Test
  void releaseLiftsOnlyThePodGroupGateAndListsWhatIsLeft() {
    Scene scene = new Scene(e2e, COSCHEDULING);
    String namespace = e2e.namespace();
    scene.operators.run(
        GangSample.STATEFUL_SET.yaml(EXISTING, COSCHEDULING).replace("replicas: 3", "replicas: 2"));
    scene.api.create(GangSample.CRON_JOB.yaml(WORKLOAD, VOLCANO));
    scene.api.create(
        """
        {apiVersion: v1, kind: Pod, metadata: {name: remote}, spec: {containers: [{name: main, image: app}],
         schedulingGates: [{name: podmuster.io/pod-group}, {name: podmuster.io/offload}, {name: example.org/other}]}}
        """);
    e2e.awaitPods(3, Scene::isHeld);

    assertThat(e2e.cli("release", "-A", "--dry-run").succeeded())
        .contains("pod " + namespace + "/w-0 would be released");
    e2e.awaitPods(3, Scene::isHeld);

    assertThat(e2e.cli("release", "-n", namespace).succeeded().replace(namespace, "ns"))
        .isEqualTo(
            """
        pod ns/remote released
        pod ns/w-0 released
        pod ns/w-1 released
        3 of 3 gated pods released in namespace ns.

        These stay stuck:
          Pod ns/remote: 1 pod behind podmuster.io/offload, which is never lifted; its job may be running remotely
          StatefulSet ns/w: 2 pods waiting for podgroups.scheduling.x-k8s.io/theirs, which does not exist; create it, or delete the pods

        Without Podmuster, these lose their gang; their new pods are scheduled one by one:
          CronJob ns/w
        """);
    assertThat(scene.awaitReleased(3))
        .extracting(Pods::gates)
        .containsExactly(List.of(Keys.OFFLOAD_GATE, "example.org/other"), List.of(), List.of());
  }
}
