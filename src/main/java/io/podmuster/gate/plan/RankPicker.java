package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Ranks;
import io.podmuster.model.Workload;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Ranks the pods of one batch. A rank follows from today's counts, while a running pod keeps the
 * one of its day. So after scaling, a pod whose rank is taken gets the lowest that is free.
 */
final class RankPicker {
  private final Roster roster;
  private final GroupPlan plan;
  private final Set<Long> given = new HashSet<>();

  /** Rank 0 is kept for the head, which may be about to come back. */
  private long lowestFree = 1;

  RankPicker(Roster roster, GroupPlan plan) {
    this.roster = roster;
    this.plan = plan;
  }

  /** Empty if the pod has its rank, or its kind gives none. */
  OptionalLong pick(RosterEntry entry) {
    Field pod = entry.pod();
    SiblingPods siblings = entry.siblings();
    Workload workload = plan.workload();
    if (siblings == null || workload == null || pod.label(Keys.RANK).isPresent()) {
      return OptionalLong.empty();
    }
    OptionalLong own =
        roster
            .registry()
            .membership(pod)
            .map(member -> Ranks.of(member, siblings.level(), workload))
            .orElse(OptionalLong.empty());
    if (own.isEmpty() || take(own.getAsLong())) {
      return own;
    }
    while (!take(lowestFree)) {
      lowestFree++;
    }
    return OptionalLong.of(lowestFree);
  }

  private boolean take(long rank) {
    return !roster.isTaken(rank) && given.add(rank);
  }
}
