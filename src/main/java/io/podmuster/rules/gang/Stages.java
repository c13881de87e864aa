package io.podmuster.rules.gang;

import io.podmuster.json.Work;
import io.podmuster.kube.Lists;
import io.podmuster.model.Gang;
import io.podmuster.model.PodSet;
import io.podmuster.model.StartOrder;
import io.podmuster.rules.Subject;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Which roles of a workload come before which, through any chain of dependencies. */
final class Stages {

  private static final BitSet NONE = new BitSet();

  /** Sets of roles are bits at these numbers, since a chain of n roles has n²/2 pairs. */
  private final Map<String, Integer> numbers = new HashMap<>();

  private final Map<String, BitSet> endedBefore = new HashMap<>();
  private final Map<String, BitSet> startedAfter = new HashMap<>();
  private final IdentityHashMap<Gang, BitSet> fresh = new IdentityHashMap<>(4);

  /** One pass each way is enough, since a JobSet's role can depend only on those above it. */
  Stages(Subject subject) {
    List<PodSet> members = subject.workload().members();
    if (Lists.all(members, set -> startOf(set).afterEndOf().isEmpty())) {
      // No role ends before another, so none starts afresh.
      return;
    }
    long stepsPerLink = 20L + members.size() / 32;
    for (PodSet set : members) {
      Work.spend(stepsPerLink * startOf(set).after().size());
      BitSet ended = new BitSet();
      startOf(set).afterEndOf().forEach(role -> ended.set(numberOf(role)));
      startOf(set).after().forEach(role -> ended.or(endedBefore.getOrDefault(role, NONE)));
      endedBefore.put(set.role(), ended);
    }
    for (int i = members.size() - 1; i >= 0; i--) {
      PodSet set = members.get(i);
      for (String role : startOf(set).after()) {
        BitSet later = startedAfter.computeIfAbsent(role, unused -> new BitSet());
        later.set(numberOf(set.role()));
        later.or(startedAfter.getOrDefault(set.role(), NONE));
      }
    }
  }

  static Stages of(GangFacts plan) {
    return plan.subject().derive(Stages.class, Stages::new);
  }

  boolean endsBefore(PodSet earlier, PodSet later) {
    return endedBefore.getOrDefault(later.role(), NONE).get(numberOf(earlier.role()));
  }

  /** Whether any role ends before this one starts. */
  boolean followsAnEnd(PodSet set) {
    return !endedBefore.getOrDefault(set.role(), NONE).isEmpty();
  }

  /**
   * Whether a role starts only once the gang's earlier pods have ended, as trainers after an
   * initializer do. No member holds a node while it waits, and it starts as a gang.
   */
  boolean startsAfresh(Gang.Part part, Gang gang) {
    return mayStartAfresh(part)
        && fresh
            .computeIfAbsent(gang, this::rolesThatStartAlone)
            .get(numberOf(part.podSet().role()));
  }

  /** The most pods of the gang that start together while no other member runs. */
  long largestStart(Gang gang) {
    Map<StartOrder.Trigger, Long> pods = new HashMap<>();
    gang.parts().forEach(part -> pods.merge(startOf(part.podSet()), part.pods(), Long::sum));
    long largest = gang.firstWave();
    for (Gang.Part part : gang.parts()) {
      if (startsAfresh(part, gang)) {
        largest = Math.max(largest, pods.getOrDefault(startOf(part.podSet()), 0L));
      }
    }
    return largest;
  }

  private static boolean mayStartAfresh(Gang.Part part) {
    PodSet set = part.podSet();
    return part.comesLater()
        && set.order()
            .filter(order -> !order.waitsForRunningPods() && order.atOnce() >= set.count().value())
            .isPresent();
  }

  /** The roles beside which every other one starts with it, has ended, or starts later. */
  private BitSet rolesThatStartAlone(Gang gang) {
    Work.spend(gang.parts().size() * (40 + numbers.size() / 128L));
    List<PodSet> sets =
        Lists.map(Lists.filter(gang.parts(), part -> part.pods() > 0), Gang.Part::podSet);
    BitSet all = new BitSet();
    Map<StartOrder.Trigger, BitSet> together = new HashMap<>();
    for (PodSet set : sets) {
      all.set(numberOf(set.role()));
      together.computeIfAbsent(startOf(set), unused -> new BitSet()).set(numberOf(set.role()));
    }

    BitSet alone = new BitSet();
    for (PodSet set : sets) {
      BitSet beside = (BitSet) all.clone();
      beside.andNot(together.getOrDefault(startOf(set), NONE));
      beside.andNot(endedBefore.getOrDefault(set.role(), NONE));
      beside.andNot(startedAfter.getOrDefault(set.role(), NONE));
      alone.set(numberOf(set.role()), beside.isEmpty());
    }
    return alone;
  }

  private static StartOrder.Trigger startOf(PodSet set) {
    return set.order().map(StartOrder::trigger).orElse(StartOrder.Trigger.NONE);
  }

  private int numberOf(String role) {
    return numbers.computeIfAbsent(role, unused -> numbers.size());
  }
}
