package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.kube.Kinds;
import io.podmuster.workload.LwsAdapter;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.StartOrder;
import java.util.HashSet;
import java.util.Set;

/** Tells how many pods of each role exist by now, or come without any other being scheduled. */
final class Waves {
  /** Roles that wait for the same things are created together. */
  private record Trigger(Set<String> after, Set<String> afterEndOf) {
    static Trigger of(StartOrder order) {
      return new Trigger(order.after(), order.afterEndOf());
    }
  }

  private final Census census;
  private final Anchor anchor;
  private final boolean completing;
  private final Set<Trigger> fired = new HashSet<>();

  Waves(Gang gang, Census census, Anchor anchor) {
    this.census = census;
    this.anchor = anchor;
    this.completing = Completions.haveBegun(census.roster(), anchor);
    for (Gang.Part part : gang.parts()) {
      if (part.comesLater() && census.sample(part.podSet().role()).isPresent()) {
        fired.add(Trigger.of(part.podSet().order().orElseThrow()));
      }
    }
  }

  /** The part's pods that have begun to come, less those that have finished for good. */
  long due(Gang.Part part) {
    long begun = part.comesLater() ? begun(part) : part.pods();
    return Math.max(0, begun - (completing ? Completions.gone(part.podSet(), census, anchor) : 0));
  }

  private long begun(Gang.Part part) {
    PodSet set = part.podSet();
    StartOrder order = set.order().orElseThrow();
    long each = set.count().value();
    if (anchor.seat().hasShape(Kinds.LEADER_WORKER_SET)) {
      // Each replica's workers follow their own leader, and no leader waits for another's workers.
      return census.placed(LwsAdapter.LEADER) < census.activePods(LwsAdapter.LEADER)
              && !anchor.seat().isPerReplica()
          ? census.placed(set.role())
          : Math.min(part.pods(), census.active(set.role()).count() * each);
    }
    if (anchor.seat().hasShape(Kinds.STATEFUL_SET)
        || (part.firstWave() == 0 && !fired.contains(Trigger.of(order)))) {
      return part.firstWave();
    }
    if (order.atOnce() >= each) {
      return part.pods();
    }
    // Under exclusive topology, a Job's other pods follow its first.
    long opened = census.all(set.role()).filter(Cohort::isFirstPlaced).count();
    return Math.min(part.pods(), part.pods() / each + opened * (each - 1));
  }
}
