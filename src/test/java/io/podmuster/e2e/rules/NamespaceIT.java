package io.podmuster.e2e.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Run;
import io.podmuster.testing.Yamls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The namespace rules in the server, and what {@code podmuster why} makes of them. */
class NamespaceIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static void awaitWarning(String workload, String text) {
    Await.untilAsserted(
        () ->
            assertThat(e2e.api().dryRun(workload).warnings())
                .anyMatch(each -> each.contains(text)));
  }

  private static String why() {
    return Run.podmuster(
            "why",
            "job/train",
            "-n",
            e2e.namespace(),
            "--kubeconfig",
            e2e.testbed().kubeconfig().toString())
        .out()
        .replaceAll("\\s+", " ");
  }

  @Test
  void aGangAboveItsQuotaIsWarnedOfAndNeverStarts() {
    String gang = Yamls.gang(3, Yamls.limits("nvidia.com/gpu: 8"));
    e2e.api()
        .create(
            Yamls.object(
                "v1",
                "ResourceQuota",
                "name: gpus",
                "spec: {hard: {requests.nvidia.com/gpu: 16}}"));
    // As the quota controller would, which the test cluster does not run.
    e2e.api()
        .patch(
            Kinds.RESOURCE_QUOTA,
            "gpus/status",
            "status: {hard: {requests.nvidia.com/gpu: 16}, used: {requests.nvidia.com/gpu: 0}}");
    awaitWarning(gang, "needs 24 requests.nvidia.com/gpu; ResourceQuota gpus allows 16");

    e2e.api().create(gang);
    e2e.awaitEvent("train", "exceeded quota");

    assertThat(why())
        .containsPattern(
            "Never[^.]*needs 24 requests.nvidia.com/gpu; ResourceQuota gpus allows 16");
  }

  @Test
  void aClaimWithoutItsStorageClassIsWarnedOfAndNeverStarts() {
    String gang =
        Yamls.gang(
            2,
            "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}], "
                + Yamls.container(""));
    awaitWarning(gang, "no PersistentVolumeClaim \"data\"");
    e2e.api()
        .create(
            Yamls.object(
                "v1",
                "PersistentVolumeClaim",
                "name: data",
                "spec: {storageClassName: nosuch, accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}"));
    awaitWarning(gang, "StorageClass \"nosuch\"");

    e2e.api().create(gang);

    assertThat(why()).containsPattern("Never[^.]*StorageClass \"nosuch\"");
  }

  @Test
  void theWarningOfAMissingServiceAccountEndsWhenItIsCreated() {
    String gang = Yamls.gang(2, "serviceAccountName: trainer, " + Yamls.container(""));
    awaitWarning(gang, "no ServiceAccount \"trainer\"");

    e2e.api().create(Yamls.object("v1", "ServiceAccount", "name: trainer", ""));

    Await.untilAsserted(() -> assertThat(e2e.api().dryRun(gang).warnings()).isEmpty());
  }
}
