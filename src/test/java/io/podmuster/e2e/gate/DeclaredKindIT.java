package io.podmuster.e2e.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.testing.Await;
import io.podmuster.testing.Command;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.PlayedOperators;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The declaration and the example of docs/declared-kinds.md, with the webhook rule and the right
 * that the chart derives.
 */
class DeclaredKindIT {
  private static final Path FOLDER = Path.of("examples/declared");
  private static final String SETTINGS = FOLDER.resolve("settings.yaml").toString();
  private static final Kind TF_JOB = Kind.namespaced("kubeflow.org", "TFJob", "tfjobs", "v1");

  @RegisterExtension static final E2e e2e = E2e.withSettings(Scratch.read(Path.of(SETTINGS)));

  private final String job = Scratch.read(FOLDER.resolve("tfjob.yaml"));

  @BeforeEach
  void installTheKind() {
    e2e.testbed().crds().install(TF_JOB);
    Await.until(
        "the cache of TFJobs",
        () ->
            e2e.podmuster()
                .replica()
                .metric("podmuster_cache_healthy", "resource=\"" + TF_JOB.resource() + "\""),
        healthy -> healthy == 1);
  }

  /** Plays the training operator. */
  private Field start() {
    Field stored = Field.of(e2e.api().tryCreate(Fixtures.tree(job)).succeeded());
    stored
        .get("spec", "tfReplicaSpecs")
        .entries()
        .forEach(
            (type, spec) -> {
              String role = type.toLowerCase(Locale.ROOT);
              for (int i = 0; i < spec.get("replicas").numberOr(1); i++) {
                e2e.api()
                    .tryCreate(
                        PlayedOperators.pod(
                            stored,
                            "train-" + role + "-" + i,
                            spec.get("template"),
                            Map.of(
                                "training.kubeflow.org/replica-type",
                                role,
                                "training.kubeflow.org/replica-index",
                                "" + i)))
                    .succeeded();
              }
            });
    return stored;
  }

  @Test
  void itsPodsGetAGroupAndRanksAndWhyExplainsThem() {
    Field stored = start();

    assertThat(e2e.awaitPods(4, pod -> E2e.gates(pod).isEmpty()))
        .extracting(pod -> Field.of(pod).label(Keys.RANK).text())
        .containsExactly("0", "1", "2", "3");
    Field group = Field.of(e2e.api().list(Volcano.POD_GROUP).get(0));
    assertThat(group.get("spec", "minMember").numberOr(0)).isEqualTo(4);
    assertThat(Meta.controller(group).get("uid").text()).isEqualTo(Meta.uid(stored));
    assertThat(e2e.cli("why", "tfjob/train", "-n", e2e.namespace(), "--config", SETTINGS).out())
        .contains(
            "TFJob " + e2e.namespace() + "/train: 0 of 4 pods running", "minimum 4, 4 members");
  }

  @Test
  void theWebhookAndCheckGiveTheSameVerdict() {
    String broken = job.replace("podmuster.io/gang: workload", "podmuster.io/gang: all");

    Command applied = e2e.kubectlWithInput(broken, "create", "-f", "-");

    assertThat(applied.err()).contains("gang.unknown-level");
    assertThat(
            e2e.cli(
                    "check",
                    "--config",
                    SETTINGS,
                    Scratch.write(Scratch.folder("declared").resolve("tfjob.yaml"), broken)
                        .toString())
                .out())
        .contains("gang.unknown-level");
    assertThat(
            e2e.cli(
                    "check",
                    "--strict",
                    "--config",
                    SETTINGS,
                    FOLDER.resolve("tfjob.yaml").toString())
                .exitCode())
        .isZero();
  }

  @Test
  void aPodThatWaitsWhileTheDeclarationIsRemovedIsReleased() {
    e2e.podmuster()
        .ensure(
            Installation.valuesWith(
                Scratch.read(Path.of(SETTINGS)) + "server: {releasePods: false}\n"));
    start();
    e2e.awaitPods(4, pod -> E2e.gates(pod).contains(Keys.POD_GROUP_GATE));

    e2e.podmuster().ensure("");

    e2e.awaitPods(4, pod -> E2e.gates(pod).isEmpty());
    assertThat(e2e.api().list(Volcano.POD_GROUP))
        .singleElement()
        .satisfies(group -> assertThat(group.at("/spec/minMember").asInt()).isEqualTo(4));
  }

  @Test
  void aBadDeclarationStopsTheServerAndNamesItsKey() {
    Path bad =
        Scratch.write(
            Scratch.folder("declared").resolve("bad-kinds.yaml"),
            Scratch.read(Path.of(SETTINGS)).replace("template: template", "template: 'a[0]'"));

    Command served =
        e2e.cli("serve", "--no-cluster", "--bind", "127.0.0.1", "--config", bad.toString());

    assertThat(served.exitCode()).isEqualTo(2);
    assertThat(served.err()).contains("kinds[0].podSets[0].template: must be a dotted path");
  }
}
