package io.podmuster.testing;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Short ways to write Trainer's objects. Each returns one YAML document with its separator. */
public final class TrainerSamples {
  public static final String TRAINER_STEP =
      "{labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}";
  public static final String PLAIN_NODE = "containers: [{name: node, image: app}]";

  /** Pod claim "gpu" from template "a", used by container "node". */
  public static final String GPU_NODE =
      "resourceClaims: [{name: gpu, resourceClaimTemplateName: a}], containers: [{name: node, image: app, resources: {claims: [{name: gpu}]}}]";

  /** The path from a patch to the spec of its first job's pods. */
  public static final String PATCHED_POD =
      "spec.runtimePatches[0].trainingRuntimeSpec.template.spec.replicatedJobs[0].template.spec.template.spec";

  private TrainerSamples() {}

  /** A runtime named "base", with a trainer job "node". */
  public static String runtime(String mlPolicy, String podSpec) {
    return runtimeOf(mlPolicy, job("node", TRAINER_STEP, podSpec));
  }

  public static String runtimeOf(String mlPolicy, String... jobs) {
    return "---\n{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainingRuntime, metadata: {name: base}, spec: {mlPolicy: %s, template: {spec: {replicatedJobs: [%s]}}}}\n"
        .formatted(mlPolicy, String.join(", ", jobs));
  }

  public static String job(String name, String metadata, String podSpec) {
    return "{name: %s, template: {metadata: %s, spec: {template: {spec: {%s}}}}}"
        .formatted(name, metadata, podSpec);
  }

  /** A TrainJob named "tune" of that runtime. */
  public static String trainJob(String spec) {
    return trainJob("{name: tune}", spec);
  }

  public static String trainJob(String metadata, String spec) {
    return "---\n{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, metadata: %s, spec: {runtimeRef: {kind: TrainingRuntime, name: base}, %s}}\n"
        .formatted(metadata, spec);
  }

  /** The member runtimePatches, with one patch of this job for each pod spec. */
  public static String patches(String job, String... podSpecs) {
    return IntStream.range(0, podSpecs.length)
        .mapToObj(
            i ->
                "{manager: example.com/m%d, trainingRuntimeSpec: {template: {spec: {replicatedJobs: [%s]}}}}"
                    .formatted(i, job(job, "null", podSpecs[i])))
        .collect(Collectors.joining(", ", "runtimePatches: [", "]"));
  }

  public static String perNode(String name, String template) {
    return "trainer: {resourceClaimsPerNode: [{name: %s, resourceClaimTemplateName: %s}]}"
        .formatted(name, template);
  }

  public static String claimTemplate(String name, String requests) {
    return "---\n{apiVersion: resource.k8s.io/v1, kind: ResourceClaimTemplate, metadata: {name: %s}, spec: {spec: {devices: {requests: [%s]}}}}\n"
        .formatted(name, requests);
  }

  public static String gpus(int count) {
    return "{name: gpu, exactly: {deviceClassName: gpu.example.com, count: " + count + "}}";
  }

  /** The snapshot that Trainer takes of a runtime for TrainJob "tune". */
  public static String snapshot(String ownerUid, String runtime) {
    return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: tune-runtime-snapshot, ownerReferences: [{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, name: tune, uid: %s, controller: true}]}, data: {runtime: %s}}\n"
        .formatted(ownerUid, TextNode.valueOf(runtime));
  }
}
