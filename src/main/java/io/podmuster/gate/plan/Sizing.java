package io.podmuster.gate.plan;

import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.Gang;
import io.podmuster.model.Gangs;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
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
  private final ObservedGroup group;
  private final VerifiedMembers verified;
  private final ReferencePod reference;
  private final Workload workload;

  private final StartRecord stored;
  private final boolean started;
  private final Gang declared;

  Sizing(ObservedGroup group, Workload workload) {
    this.group = group;
    this.verified = group.verified();
    this.reference = group.reference();
    this.workload = workload;
    this.stored = group.stored();
    this.started = stored.started() || verified.placed() > 0;
    this.declared = declaredGang();
  }

  /** The group as the workload states it. */
  Gang declared() {
    return declared;
  }

  GroupNeed need(OptionalLong quorum) {
    Gang sampled = new Gang(declared.role(), Lists.map(declared.parts(), this::sampled));
    // An old revision keeps the min-count that its pods bear.
    Gang stating = isPerRevision() ? sampled : declared;
    long minCount = quorum.orElse(stating.minCount().numberInText().orElse(0));
    Waves waves = new Waves(declared, group, workload);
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
    OptionalLong ceiling =
        !started && verified.runsUnderAnotherProvider()
            ? OptionalLong.of(verified.activePods())
            : reference.grouping().resizing().ceiling(group, workload, declared);
    long minimum = Math.max(1, Math.min(now.minimum(minCount), ceiling.orElse(Long.MAX_VALUE)));
    Resources resources = now.minResources(minimum, this::requests);
    return new GroupNeed(
        now,
        due,
        minimum,
        // In a rollout, the pods still to come may request less than those that are here.
        ceiling.isPresent() ? resources.common(declared.minResources(minimum)) : resources,
        new StartRecord(sizes, started));
  }

  /**
   * The most pods of a part that the group may wait for without holding back a repair or rollout.
   */
  private long limit(Gang.Part part, long minCount) {
    long ofRollout = reference.grouping().resizing().mostAwaited(group, part, minCount);
    return started
        ? Math.min(ofRollout, stored.limit(part, verified.placed(part.podSet().role())))
        : ofRollout;
  }

  /** A group that grows while it waits may be being bound at its old size, so that one is kept. */
  private long toRecord(Gang.Part part, long size) {
    return started ? size : Math.min(size, stored.sizes().getOrDefault(part.podSet().role(), size));
  }

  /** A template may be of a later revision, so it stands in only before the start. */
  private Resources requests(PodSet set) {
    return verified
        .leastRequests(set.role())
        .orElseGet(() -> started ? Resources.NONE : Resources.ofPod(set.template()));
  }

  private boolean isPerRevision() {
    return reference.grouping().membership().kind().isPerRevision(reference.grouping().level());
  }

  private Gang declaredGang() {
    GroupMembership grouping = reference.grouping();
    Gang gang =
        Gangs.holding(grouping.role(), grouping.level(), workload).orElseGet(this::formerGang);
    return isPerRevision()
        ? grouping.resizing().ofRevision(gang, grouping.membership(), workload)
        : gang;
  }

  /** The group of a pod whose template is gone, or no longer asks for its level. */
  private Gang formerGang() {
    GroupMembership grouping = reference.grouping();
    boolean perRole = workload.runner().isPerRole(grouping.level());
    List<Gang> present = Gangs.at(grouping.level(), workload);
    if (!perRole && !present.isEmpty()) {
      return present.get(0);
    }
    List<PodSet> sets =
        Lists.filter(workload.members(), set -> !perRole || set.role().equals(grouping.role()));
    return Gangs.of(sets, grouping.isPerReplica(), workload);
  }

  private Gang.Part sampled(Gang.Part part) {
    return verified
        .sample(part.podSet().role())
        .map(part.podSet()::withTemplate)
        .map(real -> new Gang.Part(real, part.pods(), part.firstWave(), part.needed()))
        .orElse(part);
  }
}
