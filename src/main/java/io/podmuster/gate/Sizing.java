package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.gang.Gangs;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Resources;
import io.podmuster.workload.Count;
import io.podmuster.workload.LwsAdapter;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Sizes the group of a workload's pods. The workload gives the counts; real pods give the requests,
 * since only they show defaults, injected sidecars and overhead, and stay true to their revision.
 */
final class Sizing {
  private final Census census;
  private final Anchor anchor;
  private final Workload workload;

  private final Baseline stored;
  private final boolean started;
  private final Gang declared;

  /**
   * @param group the workload's own PodGroup; absent if it has none yet
   */
  Sizing(Census census, Anchor anchor, Workload workload, Field group) {
    this.census = census;
    this.anchor = anchor;
    this.workload = workload;

    this.stored = Baseline.of(group);
    this.started = stored.started() || census.placed() > 0;
    this.declared = declaredGang();
  }

  /** The group as the workload states it. */
  Gang declared() {
    return declared;
  }

  Need need(long storedMinimum, OptionalLong quorum) {
    Gang sampled = new Gang(declared.role(), Lists.map(declared.parts(), this::sampled));
    // An old revision keeps the min-count that its pods bear.
    Gang stating = isLwsReplica() || anchor.seat().hasShape(Kinds.DEPLOYMENT) ? sampled : declared;
    long minCount = quorum.orElse(stating.minCount().numberInText().orElse(0));
    Waves waves = new Waves(declared, census, anchor);
    Map<String, Long> sizes = new LinkedHashMap<>();
    Map<String, Long> due = new HashMap<>();
    List<Gang.Part> parts = new ArrayList<>();
    for (Gang.Part part : sampled.parts()) {
      long limit = limit(part, minCount);
      long needed = part.comesLater() ? part.pods() : part.needed();
      String role = part.podSet().role();
      long pods = waves.due(part);
      long counted = Math.min(limit, pods);
      due.put(role, pods);
      parts.add(new Gang.Part(part.podSet(), part.pods(), counted, Math.min(counted, needed)));
      sizes.put(role, toRecord(part, Math.min(limit, minCount > 0 ? part.pods() : needed)));
    }

    Gang now = new Gang(declared.role(), parts);
    OptionalLong ceiling = Rollouts.ceiling(census, anchor, workload, declared, storedMinimum);
    long minimum = Math.max(1, Math.min(now.minimum(minCount), ceiling.orElse(Long.MAX_VALUE)));
    Resources resources = now.minResources(minimum, this::requests);
    return new Need(
        now,
        due,
        minimum,
        // In a rollout, the pods still to come may request less than those that are here.
        ceiling.isPresent() ? resources.common(declared.minResources(minimum)) : resources,
        new Baseline(sizes, started));
  }

  /**
   * The most pods of a part that the group may wait for without holding back a repair or rollout.
   */
  private long limit(Gang.Part part, long minCount) {
    long ofRollout = Rollouts.limit(anchor, part, minCount, stored);
    return started
        ? Math.min(ofRollout, stored.limit(part, census.placed(part.podSet().role())))
        : ofRollout;
  }

  /** A group that grows while it waits may be being bound at its old size, so that one is kept. */
  private long toRecord(Gang.Part part, long size) {
    return started ? size : Math.min(size, stored.sizes().getOrDefault(part.podSet().role(), size));
  }

  /** A template may be of a later revision, so it stands in only before the start. */
  private Resources requests(PodSet set) {
    return census
        .leastRequests(set.role())
        .orElseGet(() -> started ? Resources.NONE : Resources.ofPod(set.template()));
  }

  private boolean isLwsReplica() {
    return anchor.seat().hasShape(Kinds.LEADER_WORKER_SET) && anchor.seat().isPerReplica();
  }

  private Gang declaredGang() {
    Seat seat = anchor.seat();
    Gang gang = Gangs.holding(seat.role(), seat.level(), workload).orElseGet(this::formerGang);
    if (!isLwsReplica()) {
      return gang;
    }
    List<PodSet> sets = gang.parts().stream().map(part -> atOwnSize(part.podSet())).toList();
    return new Gang(gang.role(), Gangs.of(sets, true, workload).parts());
  }

  /** The group of a pod whose template is gone, or no longer asks for its level. */
  private Gang formerGang() {
    Seat seat = anchor.seat();
    boolean perRole = Gangs.isPerRole(seat.level(), workload.shape());
    List<Gang> present = Gangs.at(seat.level(), workload);
    if (!perRole && !present.isEmpty()) {
      return present.get(0);
    }
    List<PodSet> sets =
        Lists.filter(workload.members(), set -> !perRole || set.role().equals(seat.role()));
    return Gangs.of(sets, seat.isPerReplica(), workload);
  }

  /** An LWS replica keeps the size of its revision, which its pods state. */
  private PodSet atOwnSize(PodSet set) {
    OptionalLong size = anchor.pod().annotation(LwsKeys.SIZE).numberInText();
    return size.isPresent() && set.role().equals(LwsAdapter.WORKER)
        ? set.withCount(new Count(size.getAsLong() - 1, set.count().at()))
        : set;
  }

  private Gang.Part sampled(Gang.Part part) {
    return census
        .sample(part.podSet().role())
        .map(part.podSet()::withTemplate)
        .map(real -> new Gang.Part(real, part.pods(), part.firstWave(), part.needed()))
        .orElse(part);
  }
}
