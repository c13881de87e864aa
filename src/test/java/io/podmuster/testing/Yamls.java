package io.podmuster.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.provider.Arguments;

/** Small objects in flow-style YAML, each a document of its own. */
public final class Yamls {
  private Yamls() {}

  /**
   * @param rest the members after {@code metadata}
   */
  public static String object(String apiVersion, String kind, String metadata, String rest) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n"
        .formatted(apiVersion, kind, metadata, rest);
  }

  public static String namespace(String labels) {
    return object("v1", "Namespace", "name: team-a, labels: {" + labels + "}", "");
  }

  /**
   * The members of a pod's spec that has one container, with these members besides its name and
   * image.
   */
  public static String container(String members) {
    return "containers: [{name: main, image: x, " + members + "}]";
  }

  public static String limits(String amounts) {
    return container("resources: {limits: {" + amounts + "}}");
  }

  public static String pod(String spec) {
    return object("v1", "Pod", "name: one", "spec: {" + spec + "}");
  }

  public static String job(int pods, String podSpec) {
    return job("", pods, "", podSpec);
  }

  public static String job(String labels, int pods, String podMetadata, String podSpec) {
    return object(
        "batch/v1",
        "Job",
        "name: train, labels: {" + labels + "}",
        "spec: {completionMode: Indexed, parallelism: %d, completions: %1$d, template: {metadata: {%s}, spec: {restartPolicy: Never, %s}}}"
            .formatted(pods, podMetadata, podSpec));
  }

  public static String gang(int pods, String podSpec) {
    return job(
        "", pods, "labels: {podmuster.io/gang: workload}", "schedulerName: volcano, " + podSpec);
  }

  /**
   * @param group more members of {@code leaderWorkerTemplate}, each with a comma after it
   */
  public static String lws(int replicas, int size, String group, String podSpec) {
    return object(
        "leaderworkerset.x-k8s.io/v1",
        "LeaderWorkerSet",
        "name: serve",
        "spec: {replicas: %d, leaderWorkerTemplate: {size: %d, %s workerTemplate: {spec: {%s}}}}"
            .formatted(replicas, size, group, podSpec));
  }

  /** A master and its workers. Each member of {@code spec} has a comma after it. */
  public static String pyTorchJob(String spec, int workers, String podSpec) {
    return object(
        "kubeflow.org/v1",
        "PyTorchJob",
        "name: train",
        "spec: {%s pytorchReplicaSpecs: {Master: {template: {spec: {%s}}}, Worker: {replicas: %d, template: {spec: {%2$s}}}}}"
            .formatted(spec, podSpec.replace("name: main", "name: pytorch"), workers));
  }

  /** The members of a Ray cluster's spec, with a head that asks for nothing. */
  public static String rayGroups(int workers, String podSpec) {
    return "headGroupSpec: {template: {spec: {%s}}}, workerGroupSpecs: [{groupName: gpu, replicas: %d, minReplicas: 1, template: {spec: {%s}}}]"
        .formatted(container(""), workers, podSpec);
  }

  /** A webhook for all pods, of which Podmuster knows nothing. */
  public static String unknownWebhook() {
    return object(
        "admissionregistration.k8s.io/v1",
        "MutatingWebhookConfiguration",
        "name: policy",
        "webhooks: [{name: policy.example.com, rules: [{operations: [CREATE], apiGroups: [''], resources: [pods]}]}]");
  }

  /**
   * A row of a table: the last object gets one finding that matches each of these, and no other of
   * the family.
   */
  public static Arguments gets(String story, String yaml, String... findings) {
    return Arguments.of(story, yaml, List.of(findings));
  }

  /** Each expected text is a part of "rule at field: message fix". */
  public static void assertFindings(String yaml, String rulePrefix, List<String> expected) {
    List<String> found =
        Fixtures.findings(yaml).stream()
            .filter(finding -> finding.rule().startsWith(rulePrefix))
            .map(
                finding ->
                    "%s at %s: %s %s"
                        .formatted(
                            finding.rule(), finding.field(), finding.message(), finding.fix()))
            .toList();
    assertThat(found).zipSatisfy(expected, (actual, part) -> assertThat(actual).contains(part));
  }
}
