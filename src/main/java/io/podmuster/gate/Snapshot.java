package io.podmuster.gate;

import io.podmuster.kube.ClusterView;
import io.podmuster.settings.Settings;

/**
 * All that a decision about one group may know. Any part of it may be out of date.
 *
 * @param cluster answers for the PodGroup, the pods' owners and the native Workload
 */
public record Snapshot(Roster roster, ClusterView cluster, Settings settings) {
  GroupKey key() {
    return roster.key();
  }
}
