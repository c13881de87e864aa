package io.podmuster.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.kube.Kinds;
import io.podmuster.manual.Page;
import io.podmuster.testing.Chart;
import io.podmuster.testing.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Follows the release archive's own install page, with nothing but the archive. */
class InstallPageIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  /** Plays Docker: a build carries out the COPY lines, into the folder that ROOT names. */
  private static final String DOCKER =
      """
      docker() {
        [ "$1" = build ] || return 0
        ! grep -q maven Dockerfile || return 1
        sed -n '/--from/d; s/^COPY //p' Dockerfile | while read -r paths; do
          mkdir -p "$ROOT/opt/podmuster" "$ROOT/usr/local/bin" && cp -R ${paths% *} "$ROOT${paths##* }" || exit 1
        done
      }
      """;

  @TempDir Path folder;
  private Path release;

  @BeforeEach
  void unpack() throws IOException {
    // On an outside cluster, kubelets would try to pull the image.
    e2e.testbed().controlPlane();
    release = Files.createDirectory(folder.resolve("release"));
    String archive =
        Command.run(List.of("scripts/dist"), Map.of("PODMUSTER_NO_BUILD", "1"), "").succeeded();
    Command.run("tar", "-xzf", archive.strip(), "-C", release.toString(), "--strip-components=1")
        .succeeded();
  }

  @Test
  void theImageIsBuiltFromTheArchivesOwnFiles() {
    commandsWith("docker build").forEach(this::run);

    assertThat(run("\"$ROOT/opt/podmuster/bin/podmuster\" check - <examples/good/job-gang.yaml"))
        .contains("1 object");
  }

  @Test
  void helmKeepsTheImageFromTheInstallThroughEveryUpgrade() {
    e2e.api().in("team-a").createNamespace();
    try {
      commandsWith("helm install").forEach(this::run);
      assertThat(e2e.api().exists(Kinds.MUTATING_WEBHOOKS, "podmuster")).isFalse();

      commandsWith("helm upgrade").forEach(this::run);

      assertThat(run("kubectl get deploy/podmuster -n podmuster-system -o jsonpath={..image}"))
          .isEqualTo(run("echo -n registry.example.org/$(bin/podmuster --version | tr ' ' :)"));
      assertThat(e2e.api().get(Kinds.MUTATING_WEBHOOKS, "podmuster").toString())
          .contains("gang-pods")
          .doesNotContain("team-a");
    } finally {
      // No kubelet confirms that the pods have stopped.
      run(
          """
          helm uninstall podmuster -n podmuster-system --ignore-not-found
          kubectl delete replicasets,pods -n podmuster-system --all --force
          """);
    }
  }

  @Test
  void kustomizeFindsEveryManifest() {
    for (String manifests : List.of("kubernetes", "certs")) {
      assertThat(Chart.kustomize(release.resolve(manifests).toString()))
          .isEqualTo(Chart.kustomize(manifests));
    }
  }

  private List<String> commandsWith(String text) {
    List<String> blocks =
        new Page(release.resolve("docs/install.md"))
            .blocks("sh").stream().filter(block -> block.contains(text)).toList();
    assertThat(blocks).isNotEmpty();
    return blocks;
  }

  private String run(String script) {
    String path =
        Stream.of("helm", "kubectl")
            .map(tool -> Path.of(Command.tool(tool)).getParent() + ":")
            .collect(Collectors.joining("", "", System.getenv("PATH")));
    return Command.run(
            List.of("bash", "-ec", "cd \"$0\"\n" + DOCKER + script, release.toString()),
            Map.of(
                "PATH", path,
                "ROOT", folder.resolve("image").toString(),
                "KUBECONFIG", e2e.testbed().kubeconfig().toString(),
                "KUBECACHEDIR", folder.resolve("cache").toString()),
            "")
        .succeeded();
  }
}
