package io.podmuster.e2e.fit;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.ControlPlane;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Field;
import io.podmuster.judge.Examples;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.Workloads;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The fit rules behind the real API server, on its three nodes of 8 GPUs. */
class FitIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final String TOO_LARGE =
      "needs 32 nvidia.com/gpu; the 3 nodes that match can hold 24";
  private static final String POD =
      "{metadata: {labels: {app: a}}, spec: {containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: 8}}}]}}";
  private static final String JOB =
      Workloads.job("", "suspend: true, parallelism: 4, completions: 4", POD);

  private static void awaitWarning(String yaml, String text) {
    Await.untilAsserted(
        () ->
            assertThat(e2e.api().dryRun(yaml).warnings())
                .anyMatch(warning -> warning.contains(text)));
  }

  private static void awaitSilence(String yaml) {
    Await.untilAsserted(() -> assertThat(e2e.api().dryRun(yaml).warnings()).isEmpty());
  }

  @Test
  void workloadsWithoutAnyKeyOfPodmustersAreWarnedAndAdmitted() {
    for (String yaml :
        List.of(
            JOB, Workloads.deployment("", "replicas: 4, selector: {matchLabels: {app: a}}", POD))) {
      awaitWarning(yaml, TOO_LARGE);
      assertThat(e2e.api().dryRun(yaml).ok()).isTrue();
    }
  }

  @Test
  void theWatchdogFollowsTheNodes() {
    e2e.api().create(JOB);
    e2e.awaitEvent("work", TOO_LARGE);
    String series = "namespace=\"" + e2e.namespace() + "\"";
    try {
      ControlPlane.addNode(e2e.api(), "node-4", "default", "nvidia.com/gpu");
      Await.until(
          "the finding to close",
          () -> e2e.podmuster().replica().metric("podmuster_open_findings", series) == 0);
    } finally {
      e2e.api().delete(Kinds.NODE, "node-4");
    }
    Await.until(
        "the finding to open",
        () -> e2e.podmuster().replica().metric("podmuster_open_findings", series) == 1);
  }

  @Test
  void anAutoscalerSilencesTheRules() {
    Api system = e2e.api().in("kube-system");
    awaitWarning(JOB, TOO_LARGE);
    try {
      system.create(
          "{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status}}");
      awaitSilence(JOB);
    } finally {
      system.delete(Kinds.CONFIG_MAP, "cluster-autoscaler-status");
    }
    awaitWarning(JOB, TOO_LARGE);
  }

  @Test
  void thePackagedServerAndCommandRunCelSelectors() {
    List<Field> example =
        Fixtures.documents(
            Examples.of("fit.no-device").bad().replace("nodeName: gpu-0", "nodeName: node-1"));
    List<Field> devices = example.subList(1, example.size() - 1);
    String job = example.get(example.size() - 1).node().toString();
    try {
      devices.forEach(object -> e2e.api().tryCreate(object.node()).succeeded());
      awaitWarning(job, "with the selectors of");
      Path file = Scratch.write(Scratch.folder("plan").resolve("job.json"), job);
      assertThat(e2e.cli("plan", "--cluster", "-n", e2e.namespace(), file.toString()).succeeded())
          .contains("Fit: never.", "with the selectors of");
    } finally {
      devices.forEach(object -> e2e.api().delete(object.node()));
    }
  }
}
