package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.PodSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A group that a workload asks for, by whatever mechanism.
 *
 * @param title what to call it at the start of a sentence
 * @param system empty where it is not known
 * @param minimum how many pods the group waits for; empty where that is not known
 * @param at the field that states the minimum, else the one that asks for the group
 * @param explicit whether somebody wrote the minimum down
 * @param podGroup the PodGroup that the pods name; absent for another source, or if it is not found
 */
public record StatedGang(
    OperatorGang.Source source,
    String title,
    Optional<GangScheduler> system,
    Gang gang,
    OptionalLong minimum,
    Field at,
    boolean explicit,
    Field podGroup) {

  public List<PodSet> sets() {
    return Lists.map(gang.parts(), Gang.Part::podSet);
  }

  public boolean isOf(GangScheduler other) {
    return system.isPresent() && system.get().equals(other);
  }

  public boolean has(GangScheduler.Feature feature) {
    return system.isPresent() && system.get().has(feature);
  }

  public boolean needsMoreThan(long pods) {
    return minimum.orElse(0) > pods;
  }

  /** False only if the group is known to let its pods start one by one. */
  boolean mayHoldPods() {
    return minimum.orElse(2) > 1;
  }

  /**
   * Whether pods can be counted against the minimum: some are made, and no placeholder stands in.
   */
  public boolean isCountable() {
    return !has(GangScheduler.Feature.PLACEHOLDERS)
        && Lists.any(gang.parts(), part -> part.podSet().total() > 0);
  }
}
