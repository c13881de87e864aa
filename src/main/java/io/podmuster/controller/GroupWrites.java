package io.podmuster.controller;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.PatchType;
import io.podmuster.gate.Action;
import io.podmuster.gate.GroupKey;
import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import org.jboss.logging.Logger;

/** Writes PodGroups and native Workloads. */
final class GroupWrites {
  private static final Logger LOG = Logger.getLogger(GroupWrites.class);

  private final Cluster cluster;
  private final GateMetrics metrics;

  GroupWrites(Cluster cluster, GateMetrics metrics) {
    this.cluster = cluster;
    this.metrics = metrics;
  }

  void perform(GroupKey key, Action action) {
    String namespace = key.namespace();
    try {
      if (action instanceof Action.Create create) {
        cluster.create(create.kind(), namespace, create.object());
      } else if (action instanceof Action.Patch patch) {
        cluster.patch(
            patch.kind(), namespace, Meta.name(patch.object()), PatchType.MERGE, patch.patch());
      } else if (action instanceof Action.Unprotect unprotect) {
        cluster.patch(key.kind(), namespace, key.name(), PatchType.MERGE, unprotect.patch());
        LOG.infof("Removed the protection finalizer of %s, in which no pod runs", key);
      } else if (action instanceof Action.Delete delete) {
        cluster.delete(key.kind(), namespace, key.name(), Meta.uid(delete.group()));
      } else {
        throw new IllegalArgumentException("not a write: " + action);
      }
      metrics.wrote(key.provider(), verb(action), "ok");
    } catch (ApiException e) {
      metrics.wrote(key.provider(), verb(action), e.isConflict() ? "conflict" : "failed");
      throw e;
    }
  }

  /** Such as "create podgroups.scheduling.volcano.sh/llm-0". */
  static String describe(GroupKey key, Action action) {
    if (action instanceof Action.Create create) {
      return "create " + create.kind().resource() + "/" + Meta.name(Field.of(create.object()));
    }
    return action instanceof Action.Patch patch
        ? "update " + patch.kind().resource() + "/" + Meta.name(patch.object())
        : "remove " + key.describe();
  }

  private static String verb(Action action) {
    if (action instanceof Action.Create) {
      return "create";
    }
    return action instanceof Action.Delete ? "delete" : "update";
  }
}
