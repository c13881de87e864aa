package io.podmuster.gate.plan;

import io.podmuster.model.Gang;
import io.podmuster.model.PodSet;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Workload;
import java.util.HashSet;
import java.util.Set;

/** Tells how many pods of each role exist by now, or come without any other being scheduled. */
final class Waves {
  private final ObservedGroup group;

  private final VerifiedMembers verified;
  private final ReferencePod reference;
  private final boolean completing;
  private final Set<StartOrder.Trigger> fired = new HashSet<>();

  Waves(Gang gang, ObservedGroup group, Workload workload) {
    this.group = group;
    this.verified = group.verified();
    this.reference = group.reference();
    this.completing = Completions.haveBegun(verified.roster(), reference, workload);
    for (Gang.Part part : gang.parts()) {
      if (part.comesLater() && verified.sample(part.podSet().role()).isPresent()) {
        fired.add(part.podSet().order().orElseThrow().trigger());
      }
    }
  }

  /**
   * The part's pods that have begun to come, less those that have finished for good or are in an
   * earlier group.
   */
  long due(Gang.Part part) {
    long begun =
        part.comesLater()
            ? reference.grouping().resizing().begun(group, part).orElseGet(() -> begun(part))
            : part.pods();
    return Math.max(
        0,
        begun
            - verified.elsewhere(part.podSet().role())
            - (completing ? Completions.gone(part.podSet(), verified, reference) : 0));
  }

  private long begun(Gang.Part part) {
    PodSet set = part.podSet();
    StartOrder order = set.order().orElseThrow();
    long each = set.count().value();
    if (part.firstWave() == 0 && !fired.contains(order.trigger())) {
      return part.firstWave();
    }
    if (order.atOnce() >= each) {
      return part.pods();
    }
    // Under exclusive topology, a Job's other pods follow its first.
    long opened = verified.all(set.role()).filter(SiblingPods::isFirstPlaced).count();
    return Math.min(part.pods(), part.pods() / each + opened * (each - 1));
  }
}
