package io.podmuster.rules.fit;

import io.podmuster.kube.Lists;
import io.podmuster.rules.Finding;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Workloads;
import java.util.List;

/** Nodes and workloads for the fit rules' tests. Each argument is the inside of a YAML map. */
final class Clusters {
  static final String GANG = "podmuster.io/gang: workload";

  /** Three nodes of 8 GPUs, two of them in rack a. */
  static final String THREE =
      node("n0", "rack: a", "") + node("n1", "rack: a", "") + node("n2", "rack: b", "");

  private Clusters() {}

  static String node(String name, String labels, String spec) {
    return node(
        name, labels, spec, "allocatable: {cpu: 64, memory: 512Gi, pods: 110, nvidia.com/gpu: 8}");
  }

  static String node(String name, String labels, String spec, String status) {
    return "---\n{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {host: %s, %s}}, spec: {%s}, status: {%s}}\n"
        .formatted(name, name, labels, spec, status);
  }

  static String object(String apiVersion, String kind, String name, String members) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n"
        .formatted(apiVersion, kind, name, members);
  }

  static String gpus(int count) {
    return "resources: {limits: {nvidia.com/gpu: %d}}".formatted(count);
  }

  static String template(String labels, String container, String spec) {
    return "{metadata: {labels: {app: a, %s}}, spec: {containers: [{name: main, image: app, %s}], %s}}"
        .formatted(labels, container, spec);
  }

  static String gang(int pods, String container, String spec) {
    return job(pods, "", template(GANG, container, spec));
  }

  static String job(int pods, String metadata, String template) {
    return Workloads.job(
        metadata, "parallelism: %d, completions: %d".formatted(pods, pods), template);
  }

  static List<Finding> findings(String yaml, String settings) {
    return Lists.filter(
        Fixtures.findings(yaml, settings), finding -> finding.rule().startsWith("fit."));
  }

  /** Each finding as its rule without the family, and its message. */
  static List<String> said(String yaml) {
    return Lists.map(
        findings(yaml, ""),
        finding -> finding.rule().substring("fit.".length()) + ": " + finding.message());
  }
}
