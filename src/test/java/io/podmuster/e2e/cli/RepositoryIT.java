package io.podmuster.e2e.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.json.Json;
import io.podmuster.testing.Command;
import io.podmuster.testing.Run;
import io.podmuster.testing.Scratch;
import io.podmuster.testing.Yamls;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code check} with the real helm and kubectl, and with a snapshot of a real cluster. */
class RepositoryIT {
  @RegisterExtension static final E2e e2e = E2e.withoutPodmuster();

  private static final String JOB = Yamls.job(1, Yamls.container(""));

  @TempDir Path folder;

  private void write(String path, String text) {
    Scratch.write(
        Scratch.folder(folder.resolve(path).getParent()).resolve(Path.of(path).getFileName()),
        text);
  }

  @Test
  void chartsAndOverlaysAreRenderedEachOnItsOwn() {
    write("chart/Chart.yaml", "{apiVersion: v2, name: a, version: 1.0.0}");
    write("chart/templates/job.yaml", JOB.replace("image: x", "image: '{{ .Values.image }}'"));
    write("base/kustomization.yaml", "resources: [job.yaml]");
    write("base/job.yaml", JOB);
    write("dev/kustomization.yaml", "resources: [../base]");
    write("prod/kustomization.yaml", "{resources: [../base], namePrefix: Prod_}");
    write("remote/kustomization.yaml", "resources: ['https://example.invalid/a.yaml']");
    String path =
        Path.of(Command.tool("helm")).getParent()
            + ":"
            + Path.of(Command.tool("kubectl")).getParent()
            + ":"
            + System.getenv("PATH");

    Command run =
        Command.run(
            "env",
            "PATH=" + path,
            "PODMUSTER_NO_BUILD=1",
            "bin/podmuster",
            "check",
            "--render",
            folder.toString());

    assertThat(run.out())
        .contains(
            "chart/Chart.yaml (rendered):",
            "[template.missing-image]",
            "prod/kustomization.yaml (rendered):",
            "nothing is downloaded",
            "Judged 3 objects: 2 errors, 1 warning.");
  }

  @Test
  void aSnapshotGivesTheClustersVerdictsWithoutIt() {
    e2e.api().create("{apiVersion: v1, kind: Secret, metadata: {name: hush}}");
    e2e.api().create(Yamls.object("v1", "ResourceQuota", "name: q", "spec: {hard: {pods: 2}}"));
    String kubeconfig = e2e.testbed().kubeconfig().toString();
    Run snapshot = Run.podmuster("snapshot", "--kubeconfig", kubeconfig);
    write("cluster/snapshot.json", snapshot.out());
    write(
        "job.yaml",
        Yamls.job("kueue.x-k8s.io/queue-name: none", 4, "", Yamls.limits("nvidia.com/gpu: 8"))
            + Yamls.gang(4, Yamls.limits("nvidia.com/gpu: 8")));

    JsonNode offline =
        Json.parse(
            Run.podmuster("check", "-o", "json", "-n", e2e.namespace(), folder.toString()).out());
    JsonNode live =
        Json.parse(
            Run.podmuster(
                    "check",
                    "-o",
                    "json",
                    "-n",
                    e2e.namespace(),
                    "--cluster",
                    "--kubeconfig",
                    kubeconfig,
                    folder.resolve("job.yaml").toString())
                .out());

    assertThat(
            Json.parse(snapshot.out())
                .get("items")
                .valueStream()
                .map(item -> item.get("kind").asText()))
        .contains("Node")
        .doesNotContain("Secret", "Pod");
    assertThat(offline.get("findings")).isEqualTo(live.get("findings"));
    assertThat(offline.get("findings").findValuesAsText("rule"))
        .contains("fit.no-room", "queue.missing", "namespace.above-quota");
    assertThat(offline.at("/summary/judged").asInt()).isEqualTo(2);
  }
}
