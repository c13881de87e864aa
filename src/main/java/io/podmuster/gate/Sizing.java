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
  private final Field group;
  private final Baseline stored;
  private final Gang declared;

  /**
   * @param group the workload's own PodGroup; absent if it has none yet
   */
  Sizing(Census census, Anchor anchor, Workload workload, Field group) {
    this.census = census;
    this.anchor = anchor;
    this.workload = workload;
    this.group = group;
    this.stored = Baseline.of(group);
    this.declared = declaredGang();
  }

  /** The group as the workload states it. */
  Gang declared() {
    return declared;
  }

  Need need(long storedMinimum, OptionalLong quorum) {
    boolean started = stored.started() || census.placed() > 0;
    Gang sampled = new Gang(declared.role(), Lists.map(declared.parts(), this::sampled));
    // An old revision keeps the min-count that its pods bear.
    Gang stating = isLwsReplica() || anchor.seat().hasShape(Kinds.DEPLOYMENT) ? sampled : declared;
    long asked = quorum.orElse(stating.minCount().numberInText().orElse(0));
    Waves waves = new Waves(declared, census, anchor);
    Map<String, Long> sizes = new LinkedHashMap<>();
    List<Gang.Part> parts = new ArrayList<>();
    for (Gang.Part part : sampled.parts()) {
      String role = part.podSet().role();
      long limit =
          Math.min(
              started ? stored.limit(part, census.placed(role)) : Long.MAX_VALUE,
              Rollouts.limit(anchor, part, asked, stored));
      long needed = part.comesLater() ? part.pods() : part.needed();
      long size = Math.min(limit, asked > 0 ? part.pods() : needed);
      sizes.put(role, started ? size : Math.min(size, stored.sizes().getOrDefault(role, size)));
      long due = Math.min(limit, waves.due(part));
      parts.add(new Gang.Part(part.podSet(), part.pods(), due, Math.min(due, needed)));
    }
    Gang now = new Gang(declared.role(), parts);
    OptionalLong ceiling = Rollouts.ceiling(census, anchor, workload, declared, storedMinimum);
    long wanted =
        asked > 0 ? Math.min(asked, now.firstWave()) : Lists.sum(parts, Gang.Part::needed);
    long minimum = Math.max(1, Math.min(wanted, ceiling.orElse(Integer.MAX_VALUE)));
    Resources resources =
        ceiling.isPresent()
            ? declared.minResources(minimum).common(now.minResources(minimum))
            : resources(now, minimum, storedMinimum);
    return new Need(now, minimum, resources, new Baseline(sizes, started));
  }

  /** A template may be of a later revision, so it sizes a new group and never an existing one. */
  private Resources resources(Gang now, long minimum, long storedMinimum) {
    Resources kept = Resources.of(group.get("spec", "minResources"));
    boolean fullySampled =
        Lists.all(
            now.parts(),
            part -> part.needed() == 0 || census.sample(part.podSet().role()).isPresent());
    return fullySampled || kept.isEmpty() || storedMinimum != minimum
        ? now.minResources(minimum)
        : kept;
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

  /** The group of a pod whose template no longer asks for its level. */
  private Gang formerGang() {
    Seat seat = anchor.seat();
    boolean alone =
        Gangs.isPerRole(seat.level(), workload.shape())
            || !Gangs.at(seat.level(), workload).isEmpty();
    List<PodSet> sets =
        workload.members().stream()
            .filter(set -> !alone || set.role().equals(seat.role()))
            .toList();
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
