package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.settings.Settings;
import java.util.List;

/**
 * An object on its way to an adapter.
 *
 * @param namespace from the request, since the object may not state it
 */
public record Submission(WorkloadKind kind, Field object, String namespace, Context context) {
  /** A workload that runs its own pods. */
  public Workload workload(List<PodSet> podSets) {
    return new Workload(kind, object, namespace, kind, object, podSets);
  }

  /**
   * A workload whose pods are run by a child of another kind, which will look like {@code body}.
   */
  public Workload workload(Kind shape, Field body, List<PodSet> podSets) {
    return new Workload(
        kind, object, namespace, context.registry().definitionOf(shape), body, podSets);
  }

  public Settings settings() {
    return context.settings();
  }

  /** The object's name; its {@code generateName} while it has none. */
  public String name() {
    return Meta.nameOrPrefix(object);
  }
}
