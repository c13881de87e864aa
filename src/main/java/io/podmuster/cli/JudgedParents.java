package io.podmuster.cli;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Registry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The workloads seen so far, whose findings need no repeating on what they control. */
final class JudgedParents {
  static final String CHILDREN = "judged through their owner";

  private final Registry registry;
  private final Set<String> judged = new HashSet<>();

  /** A ReplicaSet is not judged, but stands between a Deployment and its pods. */
  private final Map<String, String> ownersOfReplicaSets = new HashMap<>();

  JudgedParents(Registry registry) {
    this.registry = registry;
  }

  void add(Field object) {
    String uid = Meta.uid(object);
    if (uid.isEmpty()) {
      return;
    }
    if (Kinds.REPLICA_SET.describes(object)) {
      ownersOfReplicaSets.put(uid, ownerOf(object));
    } else if (registry.kindOf(object).filter(registry::isJudged).isPresent()) {
      judged.add(uid);
    }
  }

  /** An owner reference alone is not enough: the owner must have been seen. */
  boolean standFor(Field object) {
    String owner = ownerOf(object);
    return !owner.equals(Meta.uid(object))
        && judged.contains(ownersOfReplicaSets.getOrDefault(owner, owner));
  }

  private static String ownerOf(Field object) {
    return Meta.controller(object).get("uid").text();
  }
}
