package io.podmuster.schedulers.volcano;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.SiblingPods;
import io.podmuster.gate.plan.VerifiedMembers;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.model.Trait;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The pods that a scale-up added to a running role and that have found no room. Volcano is told to
 * leave them out of the role's minimum, so that none of them takes the node of a lost member before
 * that member is back. They are known by rank, and stored in the selector of the role's subgroup.
 */
final class WaitingExtras {
  /** Keeps the selector below 10 kB. With more, any pod of the role counts. */
  private static final int MOST = 1024;

  private WaitingExtras() {}

  /**
   * @param stored the role's subgroup, as the PodGroup has it
   */
  static Set<String> ranks(
      GroupPlan plan, VerifiedMembers verified, String role, long share, Field stored) {
    long spare = plan.need().due().getOrDefault(role, 0L) - share;
    Set<String> extras = new TreeSet<>();
    // Where one pod is as good as another, it does not matter which gets the node.
    if (share == 0
        || spare <= 0
        || !plan.need().startRecord().started()
        || plan.reference().grouping().membership().kind().has(Trait.INTERCHANGEABLE_PODS)) {
      return extras;
    }
    Set<String> waiting =
        verified
            .active(role)
            .flatMapToLong(SiblingPods::waitingRanks)
            .filter(rank -> rank >= 0)
            .mapToObj(Long::toString)
            .collect(Collectors.toSet());
    if (verified.placed(role) >= share) {
      extras.addAll(waiting);
    } else {
      // A member is lost, and its successor waits too. Only the record tells the two apart.
      stored.get("labelSelector", "matchExpressions").item(0).get("values").items().stream()
          .map(Field::text)
          .filter(waiting::contains)
          .forEach(extras::add);
    }
    // The pods that exist or will come must be able to fill the share without the extras.
    return extras.size() > Math.min(MOST, spare) ? Set.of() : extras;
  }

  static void leaveOut(Set<String> ranks, ObjectNode policy) {
    if (!ranks.isEmpty()) {
      ObjectNode others =
          policy
              .withObjectProperty("labelSelector")
              .putArray("matchExpressions")
              .addObject()
              .put("key", Keys.RANK)
              .put("operator", "NotIn");
      ranks.forEach(others.putArray("values")::add);
    }
  }
}
