package io.podmuster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** Asks the API server what it makes of a pod template, and stores nothing. */
public interface DryRun {
  /**
   * One reason for a refusal.
   *
   * @param field as the API server names it, such as {@code template.spec.volumes[0].name}
   */
  record Cause(String field, String message) {}

  /** Why the template is invalid; nothing if it is valid, or if the API server would not say. */
  List<Cause> refusals(String namespace, JsonNode template);
}
