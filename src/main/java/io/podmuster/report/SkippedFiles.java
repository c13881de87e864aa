package io.podmuster.report;

/** Why a whole file or folder was not judged. */
public enum SkippedFiles {
  CHART("chart", "Helm charts, which --render judges"),
  PATCH("patch", "Kustomize patches, which --render judges in their overlays"),
  UNRENDERED("unrendered", "unrendered templates"),
  EXCLUDED("excluded", "excluded paths");

  /** In JSON. */
  final String id;

  final String title;

  SkippedFiles(String id, String title) {
    this.id = id;
    this.title = title;
  }
}
