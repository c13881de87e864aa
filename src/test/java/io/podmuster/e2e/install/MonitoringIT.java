package io.podmuster.e2e.install;

import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.e2e.harness.E2e;
import io.podmuster.testing.Await;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitoringIT {
  @RegisterExtension static final E2e e2e = E2e.withDefaults();

  private static final Pattern METRIC = Pattern.compile("\\b(?:podmuster|jvm|process)_\\w+");

  @ParameterizedTest
  @ValueSource(strings = {"alerts.yaml", "dashboard.json"})
  void everyMetricThatIsNamedIsExported(String file) {
    String text = Scratch.read(Path.of("kubernetes/chart/monitoring", file));
    List<String> named =
        METRIC
            .matcher(String.join("\n", Fixtures.tree(text).findValuesAsText("expr")))
            .results()
            .map(match -> match.group())
            .distinct()
            .toList();
    e2e.api().dryRun(Scratch.read(Path.of("examples/demo/misspelt-claim.yaml")));

    // The leader has series for stuck gangs only while there is one.
    e2e.api()
        .create(
            "{apiVersion: scheduling.volcano.sh/v1beta1, kind: PodGroup, metadata: {name: work}, spec: {minMember: 2, minResources: {nvidia.com/gpu: '2'}}, status: {phase: Inqueue}}");
    e2e.api()
        .create(
            """
        {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {podmuster.io/gang: existing}, annotations: {scheduling.k8s.io/group-name: work}},
         spec: {schedulerName: volcano, containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: 1}}}]}}
        """);

    assertThat(named).hasSizeGreaterThan(5);
    Await.untilAsserted(
        () -> assertThat(names(e2e.podmuster().replica().metrics())).containsAll(named));
  }

  @Test
  void theApiServerCountsFailedCallsAsTheAlertExpects() {
    e2e.podmuster().killAll();
    e2e.api()
        .dryRun(
            "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {podmuster.io/gang: workload}}}");
    e2e.api().dryRun(Scratch.read(Path.of("examples/demo/serve.yaml")));
    String exported = e2e.api().request("GET", "/metrics").succeeded().asText();

    String alerts = Scratch.read(Path.of("kubernetes/chart/monitoring/alerts.yaml"));
    assertThat(
            Pattern.compile("apiserver_\\w+").matcher(alerts).results().map(match -> match.group()))
        .hasSize(2)
        .allMatch(
            name ->
                exported
                    .lines()
                    .anyMatch(
                        line -> line.startsWith(name + "{") && line.contains(".podmuster.io\"")));
  }

  private static Set<String> names(String metrics) {
    return metrics.lines().map(line -> line.split("[{ ]")[0]).collect(Collectors.toSet());
  }
}
