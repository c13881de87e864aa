package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Selectors;
import java.util.List;
import java.util.Map;

/**
 * A pod's required affinity, anti-affinity and spread, as far as they are sure to select pods of
 * its own workload.
 */
final class PodTerms {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  private final Map<String, String> labels;
  private final String namespace;
  private final List<Field> affinity;
  private final List<Field> antiAffinity;
  private final List<Field> spread;

  PodTerms(AdmittedPod pod, String namespace) {
    Field spec = pod.set().spec();
    this.labels = pod.labels();
    this.namespace = namespace;
    affinity = spec.get("affinity", "podAffinity", REQUIRED).items();
    antiAffinity = spec.get("affinity", "podAntiAffinity", REQUIRED).items();
    spread =
        Lists.filter(
            spec.get("topologySpreadConstraints").items(),
            constraint -> constraint.get("whenUnsatisfiable").is("DoNotSchedule"));
  }

  /** The fields that name a label which the pod's node must have. */
  List<Field> requiredKeys() {
    return Lists.map(Lists.concat(affinity, spread), term -> term.get("topologyKey"));
  }

  List<Field> affinity() {
    return affinity;
  }

  List<Field> antiAffinity() {
    return antiAffinity;
  }

  List<Field> spread() {
    return spread;
  }

  /** Whether the pod may not share a domain of this key with the other. */
  boolean avoids(PodTerms other, String key) {
    return Lists.any(antiAffinity, term -> term.get("topologyKey").is(key) && selects(term, other));
  }

  /**
   * Whether one of this pod's terms is sure to select the other pod, whatever labels their
   * controller adds.
   */
  boolean selects(Field term, PodTerms other) {
    Field selector = term.get("labelSelector");
    Field namespaces = term.get("namespaceSelector");
    List<Field> listed = term.get("namespaces").items();
    boolean here =
        Lists.any(listed, name -> name.is(namespace))
            || (namespaces.isPresent() ? namespaces.node().isEmpty() : listed.isEmpty());
    return here
        && term.get("mismatchLabelKeys").items().isEmpty()
        && Lists.all(term.get("matchLabelKeys").items(), key -> agrees(key.text(), other))
        && Lists.all(
            selector.get("matchExpressions").items(),
            each -> other.labels.containsKey(each.get("key").text()))
        && Selectors.matches(selector, other.labels);
  }

  private boolean agrees(String key, PodTerms other) {
    return key.equals(Pods.TEMPLATE_HASH)
        || (labels.containsKey(key) && labels.get(key).equals(other.labels.get(key)));
  }
}
