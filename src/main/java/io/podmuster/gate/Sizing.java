package io.podmuster.gate;

import io.podmuster.gang.Gang;
import io.podmuster.gang.Gangs;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import io.podmuster.workload.Count;
import io.podmuster.workload.LwsAdapter;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.util.List;
import java.util.OptionalLong;

/**
 * Sizes the group of a workload's pods. The workload gives the counts; real pods give the requests,
 * since only they show defaults, injected sidecars and overhead, and stay true to their revision.
 */
final class Sizing {
  private final Census census;
  private final Anchor anchor;
  private final Workload workload;
  private final Size stored;
  private final Gang declared;
  private final Gang sampled;

  Sizing(Census census, Anchor anchor, Workload workload, Size stored) {
    this.census = census;
    this.anchor = anchor;
    this.workload = workload;
    this.stored = stored;
    this.declared = declaredGang();
    this.sampled = new Gang(declared.role(), declared.parts().stream().map(this::sampled).toList());
  }

  /** The group with a real pod in place of each template that has one. */
  Gang gang() {
    return sampled;
  }

  Size size(OptionalLong quorum) {
    Seat seat = anchor.seat();
    if (quorum.isPresent()) {
      return sized(Math.min(quorum.getAsLong(), declared.firstWave()));
    }
    if (seat.hasShape(Kinds.DEPLOYMENT)) {
      return sized(Rollouts.ofDeployment(anchor.lineage(), sampled.minimum(), stored));
    }
    if (isLwsReplica()) {
      // Templates may be of a later revision, so they size a new group and never an existing one.
      return sized(
          stored.exists() && !isFullySampled()
              ? Math.min(stored.minimum(), sampled.firstWave())
              : sampled.minimum());
    }
    OptionalLong ceiling = Rollouts.ceiling(census, anchor, workload, declared, stored);
    if (ceiling.isPresent()) {
      long minimum = Math.max(1, Math.min(declared.minimum(), ceiling.getAsLong()));
      return new Size(
          minimum, Size.common(declared.minResources(minimum), sampled.minResources(minimum)));
    }
    return Completions.haveBegun(census.roster(), anchor) ? winding() : sized(declared.minimum());
  }

  /** Pods that have succeeded are not replaced, so a late pod has fewer companions. */
  private Size winding() {
    // Following each completion would cost a write a pod, and matters only to a pod without a node.
    if (stored.exists()
        && stored.minimum() <= declared.minimum()
        && !census.roster().hasUnscheduledPods()) {
      return stored;
    }
    Gang left = Completions.left(sampled, census, anchor);
    long minimum = Math.max(1, Math.min(declared.minimum(), left.firstWave()));
    return new Size(minimum, left.minResources(minimum));
  }

  private Size sized(long wanted) {
    long minimum = Math.max(1, wanted);
    return stored.minimum() == minimum && !isFullySampled()
        ? stored
        : new Size(minimum, sampled.minResources(minimum));
  }

  private boolean isLwsReplica() {
    return anchor.seat().hasShape(Kinds.LEADER_WORKER_SET) && anchor.seat().isPerReplica();
  }

  private boolean isFullySampled() {
    return declared.parts().stream()
        .allMatch(part -> part.firstWave() == 0 || census.sample(part.podSet().role()).isPresent());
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
        ? copy(set, set.template(), new Count(size.getAsLong() - 1, set.count().at()))
        : set;
  }

  private Gang.Part sampled(Gang.Part part) {
    PodSet set = part.podSet();
    return census
        .sample(set.role())
        .map(pod -> copy(set, pod, set.count()))
        .map(real -> new Gang.Part(real, part.pods(), part.firstWave(), part.needed()))
        .orElse(part);
  }

  private static PodSet copy(PodSet set, Field template, Count count) {
    return new PodSet(
        set.role(), set.source(), template, count, set.replicas(), set.order(), set.job(), true);
  }
}
