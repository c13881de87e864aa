package io.podmuster.gate.plan;

import io.podmuster.kube.ClusterView;
import io.podmuster.model.Context;

/**
 * All that a decision about one group may know. Any part of it may be out of date.
 *
 * @param context whose cluster answers for the PodGroup, its parent and the pods' owners
 */
public record GroupSnapshot(Roster roster, Context context) {
  ClusterView cluster() {
    return context.cluster();
  }

  /** Of the PodGroup's API. */
  String version() {
    return cluster().servedVersion(key().kind()).orElse(key().kind().versions().get(0));
  }

  GroupKey key() {
    return roster.key();
  }
}
