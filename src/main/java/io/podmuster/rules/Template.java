package io.podmuster.rules;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * One pod template of a workload.
 *
 * @param set the first pod set that uses it
 * @param pod the template, with {@code metadata} and {@code spec}
 * @param containers the regular containers, then the init containers
 */
public record Template(Subject subject, PodSet set, Field pod, Field spec, List<Field> containers) {
  private record All(List<Template> templates) {}

  /** Each template of a subject once. */
  public static List<Template> of(Subject subject) {
    return subject.derive(All.class, Template::find).templates();
  }

  private static All find(Subject subject) {
    Set<JsonNode> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
    List<Template> templates = new ArrayList<>(2);
    for (PodSet set : subject.workload().podSets()) {
      Field pod = set.template();
      if (set.use() != PodSet.Use.FRAGMENT
          && !isAddedByPatch(subject.workload(), set.source())
          && seen.add(pod.node())) {
        templates.add(new Template(subject, set, pod, pod.get("spec"), Pods.containers(pod)));
      }
    }
    return new All(templates);
  }

  /** Whether a job or container is not the runtime's, which a rule of its own reports. */
  public static boolean isAddedByPatch(Workload workload, Field jobOrContainer) {
    return workload.usesRuntime() && jobOrContainer.path().beyond().isEmpty();
  }

  public Workload workload() {
    return subject.workload();
  }

  /** Whether this is a runtime's template, which each workload may still add to. */
  public boolean isRuntime() {
    return workload().isRuntime();
  }

  public boolean isNeverUsed() {
    return set.use() == PodSet.Use.NEVER;
  }

  /**
   * Whether a fault is sure to reach a pod: the template is used, and all that its operator adds is
   * known.
   */
  public boolean isConclusive() {
    return !isNeverUsed() && workload().definition().has(Trait.KNOWN_TEMPLATES);
  }

  /** A container as a message names it. */
  public static String describe(Field container) {
    return "Container \"" + container.get("name").text() + "\"";
  }
}
