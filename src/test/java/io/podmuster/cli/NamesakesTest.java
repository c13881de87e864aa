package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.testing.Yamls;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What one file may conclude from the others. */
class NamesakesTest {
  private static final String JOB =
      Yamls.job("kueue.x-k8s.io/queue-name: q", 1, "", Yamls.limits("cpu: 8"));
  private static final String LOCAL =
      Yamls.object("kueue.x-k8s.io/v1beta2", "LocalQueue", "name: q", "spec: {clusterQueue: main}");
  private static final String NODE =
      Yamls.object("v1", "Node", "name: n0", "status: {allocatable: {cpu: 1}}");

  @TempDir Path folder;

  private static String queues(int cpus) {
    return LOCAL
        + Yamls.object(
            "kueue.x-k8s.io/v1beta2",
            "ClusterQueue",
            "name: main",
            "spec: {namespaceSelector: {}, resourceGroups: [{coveredResources: [cpu], flavors: [{name: any, resources: [{name: cpu, nominalQuota: %d}]}]}]}"
                .formatted(cpus));
  }

  @Test
  void theNearestWins() {
    Repository repository =
        new Repository(folder)
            .with("a/jobs/job.yaml", JOB)
            .with("a/queues/q.yaml", queues(4))
            .with("b/job.yaml", JOB)
            .with("b/q.yaml", queues(16));

    assertThat(repository.findings()).containsExactly("queue.above-ceiling in a/jobs/job.yaml");
  }

  @Test
  void equallyNearOnesProveNothingUnlessTheyAgree() {
    Repository repository =
        new Repository(folder)
            .with("jobs/job.yaml", JOB)
            .with("dev/q.yaml", queues(4))
            .with("prod/q.yaml", queues(2));

    assertThat(repository.findings()).isEmpty();
    assertThat(repository.run().out()).contains("No verdict rests on these", "ClusterQueue main");
    assertThat(repository.with("prod/q.yaml", queues(4)).findings()).hasSize(1);
  }

  @Test
  void theQueuesOfAnotherExampleAreNotThisOnes() {
    Repository repository =
        new Repository(folder).with("a/job.yaml", JOB).with("b/all.yaml", queues(4) + JOB);

    assertThat(repository.findings()).containsExactly("queue.above-ceiling in b/all.yaml");
    assertThat(repository.findings("--complete")).contains("queue.above-ceiling in a/job.yaml");
  }

  @Test
  void anUnrenderedFileProvesNothing() {
    assertThat(
            new Repository(folder)
                .with("job.yaml", JOB)
                .with("q.yaml", queues(4) + LOCAL.replace("name: q", "name: '${Q}'"))
                .findings())
        .isEmpty();
  }

  @Test
  void aSiblingInTheSameFileIsEvidence() {
    String other = LOCAL.replace("name: q", "name: r");

    assertThat(new Repository(folder).with("a.yaml", other + JOB).with("b.yaml", JOB).findings())
        .containsExactly("queue.missing in a.yaml");
  }

  @Test
  void nodesThatWereOnlyFoundAreNotTheCluster() {
    Repository repository =
        new Repository(folder)
            .with("job.yaml", Yamls.job(1, Yamls.limits("cpu: 8")))
            .with("nodes.yaml", NODE);

    assertThat(repository.findings()).isEmpty();
    assertThat(repository.findings("--complete")).containsExactly("fit.pod-too-large in job.yaml");
    assertThat(repository.findings(folder.resolve("nodes.yaml").toString()))
        .containsExactly("fit.pod-too-large in job.yaml");
  }
}
