package io.podmuster.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.ControlPlane;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** No gang scheduler runs here, so the test binds the pods that one would. */
class StatusIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  @Test
  void whyStatusAndTheLeaderAgreeOnABrokenGangAndADeadlock() {
    e2e.api()
        .apply(
            "{apiVersion: scheduling.volcano.sh/v1beta1, kind: Queue, metadata: {name: default}}");
    e2e.api().create(gang("broken", 2, 8) + gang("runs", 2, 8));
    e2e.awaitPods(4, pod -> E2e.gates(pod).isEmpty());
    bind("broken", 0);
    bind("runs", 1, 2);

    Api other = e2e.api().in(e2e.namespace() + "-b").createNamespace();
    try {
      deadlock(other);
      checkBrokenGang();
      checkDeadlock(other.namespace());
      checkRestrictedUser();
      checkLeader(other.namespace());
    } finally {
      other.emptyNamespace();
      other.delete(Volcano.QUEUE, "default");
    }
  }

  private static void checkBrokenGang() {
    Field why = json("why", "job/broken", "-n", e2e.namespace());
    Field listed = json("status", "-n", e2e.namespace()).get("workloads").item(0);

    assertThat(why.get("conclusion").text())
        .matches(
            "Not yet: the nodes are full: pod broken-\\S+ needs 8 nvidia.com/gpu, and the nodes that match have 0 free; .*");
    assertThat(listed.get("conclusion").text()).isEqualTo(why.get("conclusion").text());
    assertThat(listed.get("gangs").node()).isEqualTo(why.get("gangs").node());
    assertThat(listed.get("idle").node()).hasToString("{\"nvidia.com/gpu\":8}");
  }

  private static void checkDeadlock(String namespace) {
    long before = listsOf("jobs");
    Run status = run(e2e.testbed().kubeconfig(), "status", "-A");

    assertThat(listsOf("jobs") - before).as("calls that read Jobs").isEqualTo(1);
    assertThat(
            status
                .out()
                .lines()
                .filter(line -> line.startsWith(e2e.namespace()))
                .map(line -> line.replaceAll(" +", " ").replaceAll(" \\d+s ", " ")))
        .containsExactly(
            e2e.namespace() + " job/broken broken 1 1/2 8 0 nodes-full",
            namespace + " job/first waiting 1 0/3 0 4 quota-deadlock",
            namespace + " job/second waiting 1 0/3 0 2 quota-deadlock");
    Run why = run(e2e.testbed().kubeconfig(), "why", "job/first", "-n", namespace);
    assertThat(why.out())
        .contains("\nNever: it is in a deadlock with Job second (2) over ResourceQuota gpus");
    assertThat(why.exit()).isEqualTo(1);
  }

  private static void checkRestrictedUser() {
    e2e.api()
        .create(
            """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}, rules: [{apiGroups: ['*'], resources: ['*'], verbs: [get, list]}]}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: reader}, roleRef: {kind: Role, name: reader}, subjects: [{kind: ServiceAccount, name: reader, namespace: %s}]}
        """
                .formatted(e2e.namespace()));
    Path reader = e2e.testbed().access().withToken(e2e.api().token("reader")).writeKubeconfig();

    Await.untilAsserted(
        () ->
            assertThat(run(reader, "status", "-n", e2e.namespace()).out())
                .contains(
                    "job/broken",
                    "Not yet, as far as could be read: scheduler volcano has said nothing",
                    "Could not read nodes",
                    "Held idle: 8 nvidia.com/gpu"));
    Run everywhere = run(reader, "status", "-A");
    assertThat(everywhere.err()).startsWith("podmuster: cannot list pods: ").contains("forbidden");
    assertThat(everywhere.exit()).isEqualTo(2);
    assertThat(run(e2e.testbed().kubeconfig(), "status", "-n", "absent").err())
        .contains("there is no namespace \"absent\"");
  }

  private static void checkLeader(String deadlocked) {
    JsonNode event = e2e.awaitEvent("broken", "GangBroken");

    assertThat(event.at("/involvedObject/kind").asText()).isEqualTo("Job");
    assertThat(event.path("message").asText())
        .startsWith("[nodes-full] Broken since ")
        .contains("It holds 8 nvidia.com/gpu idle.");
    awaitMetric("podmuster_stuck_accelerators", e2e.namespace(), "nodes-full", 8);
    awaitMetric("podmuster_stuck_gangs", deadlocked, "quota-deadlock", 2);
    assertThat(e2e.api().list(Kinds.POD)).as("the pods, none of them evicted").hasSize(4);
  }

  private static void awaitMetric(String name, String namespace, String cause, int value) {
    Await.until(
        name + " of " + cause,
        () ->
            e2e.podmuster()
                .replica()
                .metric(name, "namespace=\"" + namespace + "\"", "cause=\"" + cause + "\""),
        now -> now == value);
  }

  /** No quota controller runs, but the API server keeps count once a quota has a status. */
  private static void deadlock(Api api) {
    api.create(
        "{apiVersion: v1, kind: ResourceQuota, metadata: {name: gpus}, spec: {hard: {requests.nvidia.com/gpu: '6'}}}");
    setUsed(api, 2);
    api.create(gang("first", 3, 2));
    awaitPodsOf(api, "first", 2);
    api.patch(Kinds.JOB, "first", "{spec: {parallelism: 2}}");
    setUsed(api, 4);
    api.create(gang("second", 3, 2));
    awaitPodsOf(api, "second", 1);
    api.patch(Kinds.JOB, "first", "{spec: {parallelism: 3}}");
    Await.until(
        "both groups",
        () -> api.list(Volcano.POD_GROUP),
        groups ->
            groups.size() == 2
                && groups.stream().allMatch(group -> group.at("/spec/minMember").asInt() == 3));
    Await.until(
        "released pods",
        () -> api.list(Kinds.POD).stream().allMatch(pod -> E2e.gates(pod).isEmpty()));
  }

  private static void setUsed(Api api, int gpus) {
    api.patch(
        Kinds.RESOURCE_QUOTA,
        "gpus/status",
        "{status: {hard: {requests.nvidia.com/gpu: '6'}, used: {requests.nvidia.com/gpu: '%d'}}}"
            .formatted(gpus));
    // The API server admits pods by its own copy of the quota.
    Await.until(
        "the quota to count",
        () ->
            api.dryRun(
                    "{apiVersion: v1, kind: Pod, metadata: {name: probe}, spec: {containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: 7}}}]}}")
                .message()
                .contains("used: requests.nvidia.com/gpu=" + gpus));
  }

  private static void awaitPodsOf(Api api, String job, int count) {
    Await.until(
        count + " pods of " + job, () -> api.list(Kinds.POD, "job-name=" + job).size() == count);
  }

  private static String gang(String name, int pods, int gpus) {
    return """
        ---
        {apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {parallelism: %d, completions: %d, template: {metadata: {labels: {podmuster.io/gang: workload}},
         spec: {schedulerName: volcano, restartPolicy: Never, nodeSelector: {pool: default}, containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: %d}}}]}}}}
        """
        .formatted(name, pods, pods, gpus);
  }

  private static void bind(String job, int... nodes) {
    List<JsonNode> pods = e2e.api().list(Kinds.POD, "job-name=" + job);
    for (int i = 0; i < nodes.length; i++) {
      String pod = Meta.name(Field.of(pods.get(i)));
      e2e.api()
          .request(
              "POST",
              e2e.api().path(Kinds.POD, pod + "/binding"),
              "application/json",
              Fixtures.tree(
                      "{apiVersion: v1, kind: Binding, metadata: {name: %s}, target: {name: %s}}"
                          .formatted(pod, ControlPlane.NODES.get(nodes[i])))
                  .toString())
          .succeeded();
      e2e.kubelet().makeReady(pod);
    }
  }

  /** The API server's own count of gets and lists. */
  private static long listsOf(String resource) {
    return e2e.api()
        .request("GET", "/metrics")
        .succeeded()
        .asText()
        .lines()
        .filter(
            line ->
                line.startsWith("apiserver_request_total{")
                    && line.contains("group=\"batch\"")
                    && line.contains("resource=\"" + resource + "\"")
                    && line.matches(".*verb=\"(GET|LIST)\".*"))
        .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  private static Field json(String... arguments) {
    return Field.of(
        Json.parse(
            run(
                    e2e.testbed().kubeconfig(),
                    Stream.concat(Stream.of(arguments), Stream.of("-o", "json"))
                        .toArray(String[]::new))
                .out()));
  }

  private static Run run(Path kubeconfig, String... arguments) {
    return Run.podmuster(
        Stream.concat(Stream.of(arguments), Stream.of("--kubeconfig", kubeconfig.toString()))
            .toArray(String[]::new));
  }
}
