package io.podmuster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.model.Level;
import io.podmuster.testing.GangSample;
import io.podmuster.testing.Provider;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanCommandTest {
  private static final String NODE =
      "{apiVersion: v1, kind: Node, metadata: {name: n}, status: {allocatable: {cpu: %s}}}\n---\n";
  private static final String LWS = GangSample.LWS_ORDINAL.yaml(Level.REPLICA, Provider.VOLCANO);

  @TempDir Path folder;

  private Run plan(String yaml, String... options) {
    return Run.podmuster(
        Stream.concat(
                Stream.of("plan", Scratch.write(folder.resolve("w.yaml"), yaml).toString()),
                Stream.of(options))
            .toArray(String[]::new));
  }

  @Test
  void showsEachGroupAndThatNothingRulesItOut() {
    assertThat(plan(NODE.formatted(1) + LWS))
        .isEqualTo(
            new Run(
                0,
                """
        LeaderWorkerSet default/w: 6 pods
          2 PodGroups for volcano at level replica: each 3 members, minimum 3, queue default
            leader: 1 pod, 1 needed, rank 0
            worker: 2 pods, 2 needed, ranks 1 to 2
            The minimum requests 30m cpu
          Fit: possible. Nothing rules it out on 1 node, if no other pod is there.

        Planned 1 workload with 2 groups.
        """,
                ""));
  }

  @Test
  void saysNeverWithTheNumbersAndFailsOnlyWhenStrict() {
    String yaml = NODE.formatted("20m") + LWS;

    assertThat(plan(yaml).out())
        .contains("Fit: never. The gang needs 30m cpu; the one node that matches can hold 20m.")
        .endsWith("; 1 can never run.\n");
    assertThat(plan(yaml).exit()).isZero();
    assertThat(plan(yaml, "--strict").exit()).isOne();
  }

  @Test
  void saysWhatTheRulesKeepQuietAbout() {
    String autoscaler =
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: cluster-autoscaler-status, namespace: kube-system}}\n---\n";

    assertThat(plan(LWS).out()).contains("Fit: unknown. No node is known.");
    assertThat(plan(NODE.formatted("20m") + autoscaler + LWS).out())
        .contains("Fit: unknown. The gang needs 30m cpu", "But Cluster Autoscaler may add nodes.");
  }

  @Test
  void aBrokenInputIsNamedAndTheRestIsPlanned() {
    Run run = plan(LWS + "---\n{a: [\n");

    assertThat(run.exit()).isEqualTo(2);
    assertThat(run.err()).contains("w.yaml:");
    assertThat(run.out()).contains("Planned 1 workload");
  }
}
