package io.podmuster.install;

import static io.podmuster.testing.Known.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.kube.Kind;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Chart;
import io.podmuster.testing.Command;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChartTest {
  private static final String EVERYTHING =
      """
      networkPolicy: {enabled: true}
      monitoring: {serviceMonitor: true, prometheusRule: true, dashboard: true, labels: {release: prometheus}}
      settings:
        lws: {replacementGate: hash}
        offload: {endpoints: {hpc: {url: "https://interlink.example.org", namespaces: [team-a, team-b]}}}
      """;

  @ParameterizedTest(name = "kubectl apply -k {0} installs what the chart does")
  @CsvSource(
      delimiter = '|',
      value = {"kubernetes | {}", "certs | certificates: {mode: certManager}"})
  void plainManifestsEqualTheChart(String folder, String values) {
    assertThat(Chart.kustomize(folder))
        .as("run `make manifests` after editing the chart")
        .filteredOn(object -> !object.path("kind").asText().equals("Namespace"))
        .containsExactlyInAnyOrderElementsOf(Chart.render(values));
  }

  @ParameterizedTest(name = "{0} is refused, naming {1}")
  @CsvSource(
      delimiter = '|',
      value = {
        "profile: audit | profile",
        "replica: 3 | replica",
        "webhooks: {timeoutSeconds: 31} | timeoutSeconds",
        "webhooks: {failurePolicy: {gangPods: fail}} | gangPods",
        "excludedNamespaces: [Team_A] | excludedNamespaces",
        "confinement: {extraKeyPrefixes: ['']} | extraKeyPrefixes",
        "certificates: {mode: external} | certificates.caBundle",
        "enforcedNamespaces: [team-a] | enforcedNamespaces"
      })
  void badValuesAreRefusedByName(String values, String key) {
    Command helm = Chart.template(values);

    assertThat(helm.exitCode()).isNotZero();
    assertThat(helm.err()).contains(key);
  }

  @Test
  void theChartsVersionIsTheProjects() {
    JsonNode chart = Fixtures.tree(Scratch.read(Path.of("kubernetes/chart/Chart.yaml")));

    assertThat(Scratch.read(Path.of("pom.xml")))
        .containsPattern(
            "<artifactId>podmuster</artifactId>\\s*<version>"
                + chart.path("appVersion").asText()
                + "<");
  }

  @Test
  void everyJudgedKindIsSentAndMayBeRead() {
    List<JsonNode> rules =
        one("{}", "ValidatingWebhookConfiguration").findValues("rules").stream()
            .flatMap(JsonNode::valueStream)
            .toList();

    for (Kind kind : REGISTRY.judged()) {
      assertThat(rules)
          .as(kind.resource())
          .anyMatch(
              rule ->
                  texts(rule, "apiGroups").contains(kind.group())
                      && texts(rule, "resources").contains(kind.plural())
                      && texts(rule, "apiVersions").containsAll(kind.versions()));
      assertThat(rights("{}")).contains("ClusterRole watch " + kind.resource());
    }
  }

  @Test
  void noWebhookHasAWildcardALongTimeoutOrACertificateFromTheChart() {
    for (JsonNode webhook : webhooks(EVERYTHING)) {
      assertThat(webhook.path("rules").toString())
          .doesNotContain("*", "DELETE", "/status", "leases", "nodes");
      assertThat(webhook.path("timeoutSeconds").asInt()).isBetween(1, 3);
      assertThat(webhook.path("sideEffects").asText()).isEqualTo("None");
      assertThat(webhook.path("clientConfig").has("caBundle")).isFalse();
      assertThat(texts(webhook.at("/namespaceSelector/matchExpressions/0"), "values"))
          .containsExactly("kube-system", "podmuster-system");
    }
    assertThat(Chart.render(EVERYTHING))
        .noneMatch(object -> object.path("kind").asText().equals("Secret"));
  }

  @Test
  void onlyWhatCannotBeMendedLaterFailsClosed() {
    assertThat(failingClosed("{}"))
        .containsExactlyInAnyOrder("gang-pods", "offload-pods", "offloaded-pods");
    assertThat(failingClosed(EVERYTHING))
        .containsExactlyInAnyOrder(
            "gang-pods", "offload-pods", "offloaded-pods", "lws-pods", "lws-defaults");
    assertThat(failingClosed("profile: observe")).isEmpty();
  }

  @Test
  void mutatorsRunAfterLwssAndAgainIfNeeded() {
    JsonNode mutating = one("{}", "MutatingWebhookConfiguration");

    assertThat(mutating.at("/metadata/name").asText())
        .isGreaterThan("lws-mutating-webhook-configuration");
    assertThat(mutating.path("webhooks"))
        .allMatch(webhook -> webhook.path("reinvocationPolicy").asText().equals("IfNeeded"));
  }

  @Test
  void webhooksAreInstalledAfterWhatServesThem() {
    for (List<JsonNode> objects : List.of(Chart.kustomize("kubernetes"), Chart.render("{}"))) {
      assertThat(objects)
          .map(object -> object.path("kind").asText())
          .containsSubsequence(
              "Service",
              "Deployment",
              "MutatingWebhookConfiguration",
              "ValidatingWebhookConfiguration");
    }
  }

  @Test
  void replicasSpreadOverNodesThatHaveNoZone() {
    JsonNode pod = one("{}", "Deployment").at("/spec/template/spec");

    assertThat(pod.path("topologySpreadConstraints").findValuesAsText("topologyKey"))
        .containsExactly("kubernetes.io/hostname");
    assertThat(pod.at("/affinity/podAntiAffinity").findValuesAsText("topologyKey"))
        .containsExactly("topology.kubernetes.io/zone");
  }

  @Test
  void rightsFollowTheFeatures() {
    assertThat(rights(EVERYTHING)).noneMatch(right -> right.contains("*"));
    assertThat(rights("{}"))
        .filteredOn(right -> right.endsWith(" configmaps"))
        .containsExactly("ClusterRole get configmaps");
    assertThat(rights("{}"))
        .filteredOn(right -> right.startsWith("ClusterRole") && right.contains("configmaps/"))
        .allMatch(right -> right.endsWith("/cluster-autoscaler-status"));
    assertThat(rights("readRuntimeSnapshots: false"))
        .noneMatch(
            right ->
                right.matches("ClusterRole .* (secrets|configmaps|pods/status|tokenreviews.*)"));
    assertThat(rights("providers: [volcano]"))
        .filteredOn(right -> right.contains("create podgroups"))
        .containsExactly("ClusterRole create podgroups.scheduling.volcano.sh");
    assertThat(rights("certificates: {mode: certManager}"))
        .noneMatch(
            right ->
                right.contains("secrets") || right.matches(".* patch \\w+webhookconfigurations.*"));
    assertThat(rights("{profile: observe, certificates: {mode: certManager}}"))
        .filteredOn(right -> !right.matches("\\w+ (get|list|watch|use) .*"))
        .allMatch(
            right ->
                right.endsWith(" events")
                    || right.startsWith("Role ") && right.contains(" leases"));
  }

  @Test
  void configMapsAreReadOnlyWherePodmusterEnforces() {
    String observing = "{profile: observe, enforcedNamespaces: [team-a]}";

    assertThat(rights("profile: observe")).noneMatch(right -> right.endsWith(" configmaps"));
    assertThat(bindings(observing, "podmuster-runtime-snapshots"))
        .containsExactly("RoleBinding team-a");
    assertThat(one(observing, "ClusterRole").path("rules"))
        .filteredOn(rule -> texts(rule, "resources").contains("configmaps"))
        .allMatch(rule -> rule.has("resourceNames"));
  }

  @Test
  void itsOwnObjectsGetNoVerbThatPodmusterDoesNotUse() {
    assertThat(rights("{}"))
        .filteredOn(right -> right.matches(".* (events|secrets|leases.*|mutatingwebhook.*)"))
        .map(right -> right.replaceAll("^\\w+ |\\..*", ""))
        .containsOnly(
            "list mutatingwebhookconfigurations",
            "watch mutatingwebhookconfigurations",
            "create events",
            "create secrets",
            "get secrets",
            "update secrets",
            "create leases",
            "get leases",
            "update leases",
            "get mutatingwebhookconfigurations",
            "patch mutatingwebhookconfigurations");
  }

  @Test
  void theOffloadRoleIsBoundOnlyInTheListedNamespaces() {
    assertThat(bindings(EVERYTHING, "podmuster-offload"))
        .containsExactly("RoleBinding team-a", "RoleBinding team-b");
  }

  @Test
  void theRenderedSettingsAreOnesThatPodmusterReads() {
    assertThat(settings("{}")).isEqualTo(Settings.DEFAULTS);
    assertThat(settings(EVERYTHING).lws().standIn()).isTrue();
    assertThat(settings("profile: observe"))
        .matches(settings -> settings.policy().warnOnly() && !settings.server().releasePods());
  }

  @Test
  void onlySettingsThatAreReadAtStartReplaceThePods() {
    assertThat(one("profile: observe", "Deployment")).isNotEqualTo(one("{}", "Deployment"));
    assertThat(one("settings: {rules: {dra.dangling-claim: warn}}", "Deployment"))
        .isEqualTo(one("{}", "Deployment"));
  }

  @Test
  void everyAlertLeadsToASectionOfTheRunbook() {
    List<String> sections =
        Scratch.read(Path.of("docs/runbook.md"))
            .lines()
            .filter(line -> line.startsWith("## "))
            .map(
                line ->
                    "docs/runbook.md#"
                        + line.substring(3).toLowerCase(Locale.ROOT).replace(' ', '-'))
            .toList();

    assertThat(one(EVERYTHING, "PrometheusRule").at("/spec/groups/0/rules"))
        .isNotEmpty()
        .allSatisfy(alert -> assertThat(alert.at("/annotations/runbook").asText()).isIn(sections));
  }

  private static List<String> bindings(String values, String role) {
    return Chart.render(values).stream()
        .filter(object -> object.at("/roleRef/name").asText().equals(role))
        .map(
            binding ->
                binding.path("kind").asText() + " " + binding.at("/metadata/namespace").asText())
        .toList();
  }

  private static Settings settings(String values) {
    return SettingsLoader.parse(one(values, "ConfigMap").at("/data/settings.yaml").asText());
  }

  private static List<String> failingClosed(String values) {
    return webhooks(values).stream()
        .filter(webhook -> webhook.path("failurePolicy").asText().equals("Fail"))
        .map(webhook -> webhook.path("name").asText().replace(".podmuster.io", ""))
        .toList();
  }

  private static List<JsonNode> webhooks(String values) {
    return Chart.render(values).stream()
        .flatMap(object -> object.path("webhooks").valueStream())
        .toList();
  }

  /** Each as "ClusterRole watch jobs.batch". */
  private static List<String> rights(String values) {
    List<String> rights = new ArrayList<>();
    for (JsonNode role : Chart.render(values)) {
      for (JsonNode rule : role.path("rules")) {
        for (String verb : texts(rule, "verbs")) {
          for (String group : texts(rule, "apiGroups")) {
            texts(rule, "resources")
                .forEach(
                    resource ->
                        rights.add(
                            role.path("kind").asText()
                                + " "
                                + verb
                                + " "
                                + resource
                                + (group.isEmpty() ? "" : "." + group)
                                + (resource.equals("configmaps") && rule.has("resourceNames")
                                    ? "/" + rule.at("/resourceNames/0").asText()
                                    : "")));
          }
        }
      }
    }
    return rights;
  }

  private static JsonNode one(String values, String kind) {
    return Chart.render(values).stream()
        .filter(
            object ->
                object.path("kind").asText().equals(kind)
                    && object.at("/metadata/name").asText().equals("podmuster"))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> texts(JsonNode parent, String list) {
    return parent.path(list).valueStream().map(JsonNode::asText).toList();
  }
}
