package io.podmuster.rules.offload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.admission.Mutating;
import io.podmuster.admission.Review;
import io.podmuster.admission.Verdict;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Pods;
import io.podmuster.settings.Settings;
import io.podmuster.settings.SettingsLoader;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Webhooks;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class OffloadRulesTest {
  private static final String ENDPOINTS =
      "offload: {endpoints: {hpc: {url: 'https://a.invalid', namespaces: [team-a]}, far: {url: 'https://b.invalid', namespaces: [team-a]}, closed: {url: 'https://c.invalid'}}}";
  private static final String GATED =
      "{apiVersion: v1, kind: Pod, metadata: {name: p, finalizers: [podmuster.io/remote-job], labels: {podmuster.io/offload: hpc}, annotations: {podmuster.io/offload-uid: u}}, spec: {schedulingGates: [{name: podmuster.io/offload}, {name: other}]}}";

  static Stream<Arguments> cases() {
    String hpc = template("hpc", "");
    String jobSet =
        "{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: j}, spec: {replicatedJobs: [{name: first, template: {spec: {template: %s}}}, {name: second, %s template: {spec: {template: %s}}}]}}";
    String after = "dependsOn: [{name: first, status: Ready}],";
    String job = "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {%s template: %s}}";
    String torch =
        "{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: j}, spec: {elasticPolicy: %s, pytorchReplicaSpecs: {Worker: {replicas: 2, template: %s}}}}";
    return Stream.of(
        arguments(
            "a job that waits for another offloaded one",
            jobSet.formatted(hpc, after, hpc),
            "deny offload.never-complete at spec.replicatedJobs[1].dependsOn: Only 1 of the group's 2 pods will ever exist: job second is created only after first, and no offloaded pod starts before all exist."),
        arguments(
            "an initializer that stays in the cluster",
            jobSet.formatted("{spec: {}}", after, hpc),
            ""),
        arguments(
            "a JobSet whose launcher has none at the site",
            jobSet.formatted(hpc, "", hpc).replace("first", "launcher"),
            "warn offload.no-launcher at spec.replicatedJobs[0].template.spec.template.metadata.annotations[interlink.eu/launcher]: The launcher names no site launcher. It is given the workers' names in the cluster's DNS, so it never reaches them at a site that cannot resolve those."),
        arguments(
            "Ray workers without a site launcher",
            "{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: r}, spec: {rayClusterSpec: {headGroupSpec: {template: %1$s}, workerGroupSpecs: [{groupName: w, replicas: 1, template: %1$s}]}}}"
                .formatted(hpc),
            "warn offload.no-launcher at spec.rayClusterSpec.headGroupSpec.template.metadata.annotations[interlink.eu/launcher]: The head names no site launcher. The workers wait for its name in the cluster's DNS, so they never start at a site that cannot resolve it."),
        arguments(
            "two endpoints",
            jobSet.formatted(hpc, "", template("far", "")),
            "deny offload.never-complete at spec.replicatedJobs[1].template.spec.template.metadata.labels[podmuster.io/offload]: Role \"second\" names endpoint \"far\" and role \"first\" names \"hpc\", but a group goes to one site, so it will never be sent."),
        arguments("whole waves", job.formatted("completions: 8, parallelism: 4,", hpc), ""),
        arguments(
            "a short last wave",
            job.formatted("completions: 6, parallelism: 4,", hpc),
            "deny offload.never-complete at spec.completions: With 6 completions and a parallelism of 4, the last group has only 2 of 4 pods and will never be sent."),
        arguments(
            "an elastic policy of one size",
            torch.formatted("{minReplicas: 2, maxReplicas: 2}", hpc),
            ""),
        arguments(
            "an elastic job",
            torch.formatted("{minReplicas: 1, maxReplicas: 4}", hpc),
            "deny offload.never-complete at spec.elasticPolicy: The job may run with 1 to 4 workers, but pods can never join or leave an offloaded group."),
        arguments(
            "an autoscaling cluster",
            "{apiVersion: ray.io/v1, kind: RayCluster, metadata: {name: r}, spec: {enableInTreeAutoscaling: true, headGroupSpec: {template: "
                + hpc
                + "}}}",
            "deny offload.never-complete at spec.enableInTreeAutoscaling: The autoscaler adds and removes single pods, which can never join or leave an offloaded group."),
        arguments(
            "a plain pod without a group",
            GATED,
            "deny offload.never-complete at metadata.labels[podmuster.io/gang-name]: The pod is to be offloaded but names no group, so Podmuster cannot tell which pods go with it."),
        arguments(
            "partial admission",
            job.formatted("completions: 4, parallelism: 4,", hpc)
                .replace(
                    "name: j", "name: j, annotations: {kueue.x-k8s.io/job-min-parallelism: '3'}"),
            "warn offload.never-complete at metadata.annotations[kueue.x-k8s.io/job-min-parallelism]: Kueue may lower the parallelism, and the last group of pods would then be too small to be sent."),
        arguments(
            "a claim",
            job.formatted("", template("hpc", "resourceClaims: [{name: gpu}]")),
            "deny offload.cannot-travel at spec.template.spec.resourceClaims[0]: Claim \"gpu\" asks for devices of this cluster, which an offloaded pod cannot take to the site."),
        arguments(
            "a node",
            job.formatted("", template("hpc", "nodeName: n1")),
            "deny offload.cannot-travel at spec.template.spec.nodeName: The pod is to be offloaded but is bound to node \"n1\" of this cluster."),
        arguments(
            "a volume without a source is an emptyDir",
            job.formatted("", template("hpc", "volumes: [{name: v}]")),
            ""),
        arguments(
            "another team's endpoint",
            job.formatted("", template("closed", "")),
            "warn offload.unknown-endpoint at spec.template.metadata.labels[podmuster.io/offload]: Namespace \"team-a\" may not use endpoint \"closed\", so Podmuster will refuse the pods."),
        arguments(
            "the label on the Job alone",
            "{apiVersion: batch/v1, kind: Job, metadata: {name: j, labels: {podmuster.io/offload: hpc}}, spec: {template: {}}}",
            "warn offload.split-group at metadata.labels[podmuster.io/offload]: The offload label is on the Job but on none of its pod templates, so the pods will run in the cluster."));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void reports(String story, String manifest, String expected) {
    assertThat(
            Fixtures.findings(manifest, ENDPOINTS).stream()
                .filter(finding -> finding.rule().startsWith("offload."))
                .map(
                    finding ->
                        Fixtures.verdicts(List.of(finding)).get(0) + ": " + finding.message())
                .collect(Collectors.joining("\n")))
        .isEqualTo(expected);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a user lifts the gate | '{name: podmuster.io/offload},' | alice | false
      Podmuster lifts the gate | '{name: podmuster.io/offload},' | system:serviceaccount:podmuster-system:podmuster | false
      another gate is lifted | ', {name: other}' | alice | true
      the finalizer is removed | podmuster.io/remote-job | alice | true
      a user removes the claim | 'podmuster.io/offload-uid: u' | system:serviceaccount:podmuster-system-2:podmuster | false
      Podmuster removes the claim | 'podmuster.io/offload-uid: u' | system:serviceaccount:podmuster-system:podmuster | true
      """)
  void guardsUpdatesWhateverThePolicy(String story, String removed, String user, boolean allowed) {
    Settings lenient =
        SettingsLoader.parse("{policy: {warnOnly: true}, rules: {offload.protected-field: off}}");
    Review review =
        new Review(
            "1",
            "v1",
            "Pod",
            "",
            "pods",
            "",
            "UPDATE",
            "team-a",
            "p",
            user,
            false,
            Fixtures.tree(GATED.replace(removed, "")),
            Fixtures.tree(GATED));
    assertThat(
            new Webhooks(lenient, ClusterView.BLIND)
                .validating()
                .review(review)
                .toCompletableFuture()
                .join()
                .allowed())
        .isEqualTo(allowed);
  }

  @Test
  void kubeRaysCleanupPodStaysInTheCluster() {
    ObjectNode pod =
        Fixtures.tree(
            "{metadata: {name: p, labels: {podmuster.io/offload: hpc, ray.io/node-type: redis-cleanup}}, spec: {}}");
    Review review =
        new Review(
            "1",
            "v1",
            "Pod",
            "",
            "pods",
            "",
            "CREATE",
            "team-a",
            "p",
            "alice",
            false,
            pod,
            MissingNode.getInstance());
    assertThat(
            new Webhooks(SettingsLoader.parse(ENDPOINTS), ClusterView.BLIND)
                .mutating()
                .review(review))
        .isEqualTo(Verdict.allow());
  }

  @Test
  void theStampReplacesAForeignGroupLabelAndASecondPassChangesNothing() {
    ObjectNode pod =
        Fixtures.tree(
            "{metadata: {name: p, labels: {podmuster.io/offload: hpc, podmuster.io/gang-name: g, podmuster.io/group: theirs}, annotations: {podmuster.io/min-count: '1'}}, spec: {}}");
    Mutating mutating = new Webhooks(SettingsLoader.parse(ENDPOINTS), ClusterView.BLIND).mutating();
    Review review =
        new Review(
            "1",
            "v1",
            "Pod",
            "",
            "pods",
            "",
            "CREATE",
            "team-a",
            "p",
            "alice",
            false,
            pod,
            MissingNode.getInstance());
    mutating.review(review);
    assertThat(Field.of(pod).label(Keys.GROUP).text()).matches("g-[0-9a-f]{10}");
    assertThat(Pods.gates(Field.of(pod))).containsExactly(Keys.OFFLOAD_GATE);
    assertThat(mutating.review(review).patch()).isEmpty();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {} | endpoints.hpc.url is missing
      {url: "https://me:pw@a.invalid"} | without a user
      {url: "https://a.invalid", certFile: c} | certFile and keyFile must be set together
      {url: "http://a.invalid", caFile: c} | need an https:// url
      {url: "https://a.invalid", timings: {unknown: 1m}} | unknown must be longer than call
      """)
  void refusesBadSettings(String endpoint, String message) {
    assertThatThrownBy(() -> SettingsLoader.parse("offload: {endpoints: {hpc: " + endpoint + "}}"))
        .hasMessageContaining(message)
        .hasMessageNotContaining("pw@");
  }

  private static String template(String endpoint, String spec) {
    return "{metadata: {labels: {podmuster.io/offload: " + endpoint + "}}, spec: {" + spec + "}}";
  }
}
