package io.podmuster.stamp;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kinds.kubeflow.Kubeflow;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Finding;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Provider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Labelled pods that an operator has already put into a group, through both webhooks. */
class GivenGroupTest {
  private static final Kind VOLCANO_JOB =
      Kind.namespaced("batch.volcano.sh", "Job", "jobs", "v1alpha1");

  private static TestPod podOf(String owner, String scheduler) {
    TestPod pod = new TestPod().spec("{schedulerName: " + scheduler + "}");
    return switch (owner) {
      case "none" -> pod;
      case "MPIJob" -> pod.ownedBy(Kubeflow.MPI_JOB, "work").name("work-worker-0");
      case "RayCluster" -> pod.ownedBy(Ray.RAY_CLUSTER, "work").label("ray.io/group", "gpu");
      case "PyTorchJob" -> pod.ownedBy(Kubeflow.PYTORCH_JOB, "work");
      case "TrainJob" ->
          pod.ownedBy(Kinds.JOB, "work-node-0").label("jobset.sigs.k8s.io/jobset-name", "work");
      case "Job" -> pod.ownedBy(Kinds.JOB, "work");
      case "named" -> pod.ownedBy(VOLCANO_JOB, "work").label(Keys.GANG_NAME, "pair");
      case "sized" -> podOf("named", scheduler).annotation(Keys.MIN_COUNT, "2");
      default -> pod.ownedBy(VOLCANO_JOB, "work");
    };
  }

  private static TestPod grouped(TestPod pod, String provider) {
    return provider.equals("volcano")
        ? pod.annotation(Volcano.GROUP_NAME, "work")
        : pod.label(Coscheduling.LABEL, "work");
  }

  @ParameterizedTest(name = "owner {0} on {1} keeps its {2} group")
  @CsvSource({
    "unknown, volcano, volcano",
    "named, volcano, volcano",
    "sized, volcano, volcano",
    "none, volcano, volcano",
    "unknown, volcano-gpu, volcano",
    "sized, volcano-gpu, volcano",
    "Job, volcano-gpu, volcano",
    "unknown, default-scheduler, coscheduling",
    "sized, default-scheduler, coscheduling",
    "MPIJob, default-scheduler, coscheduling",
    "MPIJob, batch-scheduler, coscheduling",
    "RayCluster, default-scheduler, coscheduling",
    "PyTorchJob, default-scheduler, coscheduling",
    "TrainJob, default-scheduler, coscheduling"
  })
  void aPodIsHeldForTheGroupThatItWasGiven(String owner, String scheduler, String provider) {
    Field pod = grouped(podOf(owner, scheduler), provider).gang("workload").admitted();

    assertThat(pod.annotation(Keys.POD_GROUP_NAME).text()).isEqualTo("work");
    assertThat(pod.annotation(Keys.PROVIDER).text()).isEqualTo(provider);
    assertThat(Provider.namedBy(pod)).hasSize(1);
    assertThat(Pods.gates(pod)).containsExactly(Keys.POD_GROUP_GATE);
    assertThat(Fixtures.findings(pod.node().toString())).noneMatch(Finding::denies);
  }

  @Test
  void aPodOfAVolcanoJobGetsNoWarning() {
    Field pod = grouped(podOf("unknown", "volcano"), "volcano").gang("workload").admitted();

    assertThat(Fixtures.findings(pod.node().toString())).isEmpty();
  }

  @ParameterizedTest(name = "owner {0} on {1} at level {3}")
  @CsvSource({
    "unknown, kai-scheduler, pod-group-name, workload",
    "RayCluster, yunikorn, yunikorn.apache.org/task-group-name, workload",
    "RayCluster, yunikorn, yunikorn.apache.org/task-group-name, existing",
    "named, koord-scheduler, gang.scheduling.koordinator.sh/name, role",
    "unknown, default-scheduler, yunikorn.apache.org/task-group-name, workload"
  })
  void aPodOfAnotherGangSchedulerIsLeftAlone(
      String owner, String scheduler, String marker, String level) {
    TestPod pod = podOf(owner, scheduler).annotation(marker, "work").gang(level);

    assertThat(pod.admitted().node()).isEqualTo(pod.json);
    assertThat(Fixtures.findings(pod.json.toString())).noneMatch(Finding::denies);
  }

  @Test
  void aRayPodThatKaiWillGroupIsLeftAloneOnceTheFlagIsDeclared() {
    TestPod pod = podOf("RayCluster", "kai-scheduler").gang("workload");

    assertThat(pod.admitted("gangFlags: {kuberay: kai-scheduler}").node()).isEqualTo(pod.json);
    assertThat(pod.admitted("").annotation(Keys.PROVIDER).text()).isEqualTo("kai");
  }

  @ParameterizedTest(name = "owner {0} on {1} with a {2} marker")
  @CsvSource({
    "Job, default-scheduler, coscheduling",
    "PyTorchJob, default-scheduler, volcano",
    "sized, default-scheduler, volcano",
    "MPIJob, volcano, coscheduling"
  })
  void aMarkerThatNoOperatorsSchedulerReadsChangesNoName(
      String owner, String scheduler, String provider) {
    Field marked = grouped(podOf(owner, scheduler), provider).gang("workload").admitted();
    Field plain = podOf(owner, scheduler).gang("workload").admitted();

    assertThat(marked.label(Keys.GROUP).text()).isEqualTo(plain.label(Keys.GROUP).text());
  }
}
