package io.podmuster.e2e.admission;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Ways in which other webhooks have broken clusters while they were up. {@link OutageIT} has the
 * rest.
 */
class KnownOutagesIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final Kind BINDING =
      Kind.clusterScoped(
          "rbac.authorization.k8s.io", "ClusterRoleBinding", "clusterrolebindings", "v1");
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: a, labels: {%s}}
      spec:
        automountServiceAccountToken: false
        schedulerName: scheduler-plugins-scheduler
        initContainers: [{name: sidecar, image: a, restartPolicy: Always}]
        containers: [{name: a, image: a, resources: {limits: {memory: 1.5Gi}}}]
        resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
      """;
  private static final String MEMBER =
      POD.formatted("podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: a");

  @Test
  void aFailedReleaseIsRetriedWithoutARestart() {
    e2e.api()
        .create(
            "{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: a}, spec: {minMember: 1}}");
    try {
      e2e.api().delete(BINDING, "podmuster-gangs");
      Await.until(
          "the loss of the right",
          () -> e2e.api().as(Installation.USER).tryPatch(Kinds.POD, "none", "{}").code() == 403);
      e2e.api().create(MEMBER);
      e2e.awaitEvent("a", "ReleaseRefused");
      assertThat(e2e.podmuster().replica().metric("podmuster_release_failures_total")).isPositive();
    } finally {
      e2e.podmuster().install("");
    }

    e2e.await(Kinds.POD, "a", pod -> E2e.gates(pod).isEmpty());
  }

  @Test
  void stampingLeavesTheRestOfAPodAsItWas() {
    ObjectNode stamped = (ObjectNode) e2e.api().dryRun(MEMBER).succeeded().path("spec");
    JsonNode untouched = e2e.api().dryRun(POD.formatted("")).succeeded().path("spec");

    assertThat(stamped.remove("schedulingGates")).isNotNull();
    assertThat((JsonNode) stamped).isEqualTo(untouched);
  }
}
