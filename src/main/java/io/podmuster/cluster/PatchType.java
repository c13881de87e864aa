package io.podmuster.cluster;

/**
 * The ways to patch an object. A merge patch that carries a uid or resourceVersion is conditional
 * on it.
 */
public enum PatchType {
  JSON("application/json-patch+json"),
  MERGE("application/merge-patch+json"),
  /** For Kubernetes' own kinds only. */
  STRATEGIC("application/strategic-merge-patch+json");

  final String contentType;

  PatchType(String contentType) {
    this.contentType = contentType;
  }
}
