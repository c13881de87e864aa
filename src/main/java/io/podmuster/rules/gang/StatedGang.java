package io.podmuster.rules.gang;

import io.podmuster.gang.Gang;
import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.workload.PodSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A group that a workload asks for, by whatever mechanism.
 *
 * @param system empty where it is not known
 * @param minimum how many pods the group waits for; empty where that is not known
 * @param at the field that states the minimum, else the one that asks for the group
 * @param explicit whether somebody wrote the minimum down
 * @param podGroup the PodGroup that the pods name; absent for another source, or if it is not found
 */
record StatedGang(
    Source source,
    Optional<GangSystem> system,
    Gang gang,
    OptionalLong minimum,
    Field at,
    boolean explicit,
    Field podGroup) {
  enum Source {
    PODMUSTER,
    /** The user names the group, so other workloads may be in it too. */
    NAMED,
    JOB,
    TRAINER,
    /** The {@code runPolicy.schedulingPolicy} of an MPIJob or PyTorchJob. */
    OPERATOR,
    /** The group that Volcano or KAI makes by itself, with a minimum from an annotation. */
    ANNOTATION,
    /** The group that LeaderWorkerSet's Volcano provider makes for each replica. */
    LWS_VOLCANO
  }

  List<PodSet> sets() {
    return Lists.map(gang.parts(), Gang.Part::podSet);
  }

  boolean isOf(GangSystem other) {
    return system.isPresent() && system.get() == other;
  }

  boolean needsMoreThan(long pods) {
    return minimum.orElse(0) > pods;
  }

  /** False only if the group is known to let its pods start one by one. */
  boolean mayHoldPods() {
    return minimum.orElse(2) > 1;
  }

  /**
   * Whether pods can be counted against the minimum: some are made, and no placeholder stands in.
   */
  boolean isCountable() {
    return !isOf(GangSystem.YUNIKORN) && Lists.any(gang.parts(), part -> part.podSet().total() > 0);
  }

  /** What to call it at the start of a sentence. */
  String title() {
    return switch (source) {
      case NAMED -> "PodGroup \"%s\"".formatted(at.text());
      case TRAINER -> "Trainer's PodGroup";
      case OPERATOR -> "The operator's PodGroup";
      case LWS_VOLCANO -> "Each replica's Volcano PodGroup";
      case PODMUSTER, JOB, ANNOTATION ->
          gang.role().isEmpty() ? "The gang" : "The gang of " + gang.role();
    };
  }
}
