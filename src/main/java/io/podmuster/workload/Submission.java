package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.settings.Settings;
import java.util.List;

/**
 * An object on its way to an adapter, with all that an adapter may consult.
 *
 * @param namespace from the request, since the object may not state it
 */
public record Submission(
    Kind kind, Field object, String namespace, ClusterView cluster, Settings settings) {

  /** A workload that runs its own pods. */
  public Workload workload(List<PodSet> podSets) {
    return workload(kind, object, podSets);
  }

  /** A workload whose pods are run by a child of another kind. */
  public Workload workload(Kind shape, Field body, List<PodSet> podSets) {
    return new Workload(kind, object, namespace, shape, body, podSets);
  }
}
