package io.podmuster.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import java.util.Base64;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A namespace that fills the caches goes without them, and its gangs still start. */
class FullCachesIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private static final String JOB =
      """
      {apiVersion: batch/v1, kind: Job, metadata: {name: %s},
       spec: {parallelism: 3, template: {metadata: {labels: {podmuster.io/gang: workload}},
         spec: {restartPolicy: Never, containers: [{name: main, image: a}]}}}}
      """;
  private static final String POD =
      """
      {apiVersion: v1, kind: Pod, spec: {containers: [{name: main, image: a}]},
       metadata: {name: %s, labels: {podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: %s}}}
      """;
  private static final String DROPPED = "podmuster_cache_dropped_namespaces";

  private final Random random = new Random(1);

  /** Adds objects of a quarter of a megabyte that does not compress, until there is no room. */
  private void fill(Replica replica, Kind kind, IntFunction<String> yaml) {
    double budget = replica.metric("podmuster_cache_budget_bytes");
    byte[] noise = new byte[190_000];
    for (int i = 0; i <= budget / noise.length; i++) {
      random.nextBytes(noise);
      ObjectNode object = Fixtures.tree(yaml.apply(i));
      object
          .withObject("/metadata/annotations")
          .put("noise", Base64.getEncoder().encodeToString(noise));
      e2e.api().tryCreate(object).succeeded();
    }
    awaitDropped(replica, kind, 1);
  }

  private static void awaitDropped(Replica replica, Kind kind, int namespaces) {
    Await.until(
        namespaces + " dropped namespaces of " + kind,
        () -> replica.metric(DROPPED, "resource=\"" + kind.resource() + "\"") == namespaces);
  }

  private static void awaitReleased(Api api, String selector, int count) {
    Await.until(
        "the release of " + selector,
        () -> api.list(Kinds.POD, selector),
        pods -> pods.size() == count && pods.stream().allMatch(pod -> E2e.gates(pod).isEmpty()));
  }

  private static void assertThatAGangStarts(Api api, String name) {
    api.create(JOB.formatted(name));
    awaitReleased(api, "job-name=" + name, 3);
    String group =
        api.list(Kinds.POD, "job-name=" + name)
            .get(0)
            .at("/metadata/labels")
            .path(Keys.GROUP)
            .asText();
    assertThat(api.get(Coscheduling.POD_GROUP, group).at("/spec/minMember").asInt()).isEqualTo(3);
  }

  @Test
  void gangsStartInsideAndOutsideADroppedNamespace() {
    e2e.podmuster().install(Installation.valuesWith(Installation.STOCK_SCHEDULER_BINDS));
    Replica replica =
        e2e.podmuster().launch(Map.of("PODMUSTER_JAVA_OPTS", "-Xms56m -Xmx56m")).awaitReady();
    Await.until(
        "the webhook",
        () -> !E2e.gates(e2e.api().dryRun(POD.formatted("a", "a")).body()).isEmpty());
    e2e.api().create(POD.formatted("early", "late"));

    fill(
        replica,
        Kinds.JOB,
        i -> JOB.formatted("idle-" + i).replace("parallelism: 3", "suspend: true"));
    assertThatAGangStarts(e2e.api(), "without-jobs");
    fill(replica, Kinds.POD, i -> POD.formatted("noise-" + i, "never"));

    assertThatAGangStarts(e2e.api(), "without-pods");
    e2e.api()
        .create(
            "{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: late}, spec: {minMember: 1}}");
    awaitReleased(e2e.api(), "scheduling.x-k8s.io/pod-group=late", 1);
    assertThat(E2e.gates(e2e.api().get(Kinds.POD, "noise-0"))).containsExactly(Keys.POD_GROUP_GATE);
    assertThat(replica.readiness()).contains("pods (namespaces without room: 1)");
    assertThat(replica.process().log()).contains("the pods of namespace " + e2e.namespace());
    Api neighbour = e2e.api().in(e2e.namespace() + "-neighbour").createNamespace();
    assertThatAGangStarts(neighbour, "neighbour");
    assertThat(replica.metric(DROPPED)).isEqualTo(2);

    neighbour.emptyNamespace();
    e2e.api().emptyNamespace();
    awaitDropped(replica, Kinds.JOB, 0);
    assertThatAGangStarts(e2e.api(), "afterwards");
  }
}
