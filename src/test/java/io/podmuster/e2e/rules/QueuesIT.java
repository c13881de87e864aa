package io.podmuster.e2e.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The queues here are plain objects: no Kueue runs. */
class QueuesIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String QUEUE =
      """
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: LocalQueue
      metadata: {name: training}
      spec: {clusterQueue: queues-it}
      ---
      {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: queues-it}}
      ---
      apiVersion: kueue.x-k8s.io/v1beta2
      kind: ClusterQueue
      metadata: {name: queues-it}
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [nvidia.com/gpu]
            flavors: [{name: queues-it, resources: [{name: nvidia.com/gpu, nominalQuota: %d}]}]
      """;

  private static final String QUEUED_JOB =
      """
      apiVersion: batch/v1
      kind: Job
      metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: training}}
      spec:
        suspend: true
        parallelism: 4
        template:
          spec:
            restartPolicy: Never
            containers: [{name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 8}}}]
      """;

  private static final String TOO_LARGE =
      "needs 32 nvidia.com/gpu; queue training can never offer more than 16";

  @AfterEach
  void removeClusterObjects() {
    e2e.api().delete(Kinds.CLUSTER_QUEUE, "queues-it");
    e2e.api().delete(Kinds.RESOURCE_FLAVOR, "queues-it");
  }

  @Test
  void warnsOfAJobAboveTheCeilingUntilTheQuotaIsRaised() {
    e2e.api().apply(QUEUE.formatted(16));
    Await.untilAsserted(
        () ->
            assertThat(e2e.api().dryRun(QUEUED_JOB).warnings())
                .anyMatch(warning -> warning.contains(TOO_LARGE)));
    e2e.api().create(QUEUED_JOB);

    Command why = e2e.cli("why", "jobs.batch/train", "-n", e2e.namespace());
    assertThat(why.out())
        .contains(
            "Kueue queue training: open",
            "warn queue.above-ceiling",
            "\nNever: the Job " + TOO_LARGE);
    assertThat(why.exitCode()).isEqualTo(1);

    e2e.api().apply(QUEUE.formatted(32));
    Await.untilAsserted(
        () ->
            assertThat(
                    e2e.api().dryRun(QUEUED_JOB.replace("name: train,", "name: next,")).warnings())
                .noneMatch(warning -> warning.startsWith("[queue.")));
  }

  @Test
  void comparesANewPodWithTheCachedMembersOfItsGroup() {
    String member =
        """
        apiVersion: v1
        kind: Pod
        metadata:
          name: %s
          labels: {kueue.x-k8s.io/queue-name: training, kueue.x-k8s.io/pod-group-name: sampler}
          annotations: {kueue.x-k8s.io/pod-group-total-count: "%d"}
        spec: {containers: [{name: main, image: sampler}]}
        """;
    e2e.api().create(member.formatted("first", 3));

    Await.untilAsserted(
        () ->
            assertThat(e2e.api().dryRun(member.formatted("second", 2)).warnings())
                .anyMatch(warning -> warning.contains("a size of 2 and pod first gives it 3")));
  }

  @Test
  void explainsGatedPodsToAUserWhoCanReadLittle() {
    e2e.api()
        .create(
            """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader}}
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: reader}
        rules: [{apiGroups: ["", apps, scheduling.x-k8s.io], resources: [pods, replicasets, deployments, podgroups], verbs: [get, list]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: reader}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
        subjects: [{kind: ServiceAccount, name: reader, namespace: %s}]
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web, podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: late}}
            spec: {containers: [{name: main, image: web}]}
        """
                .formatted(e2e.namespace()));
    e2e.awaitPods(2, pod -> E2e.gates(pod).contains(Keys.POD_GROUP_GATE));
    Path reader = e2e.testbed().access().withToken(e2e.api().token("reader")).writeKubeconfig();

    String out =
        e2e.cli("why", "deploy", "web", "-n", e2e.namespace(), "--kubeconfig", reader.toString())
            .succeeded();

    assertThat(out)
        .contains(
            "0 of 2 pods running",
            "PodGroup late (scheduling.x-k8s.io): 2 members, does not exist",
            "gate podmuster.io/pod-group: Podmuster lifts it",
            "Could not read",
            "nodes: nodes is forbidden")
        .endsWith(
            "Not yet, as far as could be read: PodGroup late does not exist; create it, or check the controller that should.\n");
  }

  @Test
  void namesAWorkloadThatIsNotThere() {
    Command why = e2e.cli("why", "lws/absent", "-n", e2e.namespace());

    assertThat(why)
        .isEqualTo(
            new Command(
                2,
                "",
                "podmuster: there is no LeaderWorkerSet \"absent\" in namespace "
                    + e2e.namespace()
                    + "\n"));
  }
}
