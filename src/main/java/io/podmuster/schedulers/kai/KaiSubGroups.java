package io.podmuster.schedulers.kai;

import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.VerifiedMembers;
import io.podmuster.kube.Digests;
import io.podmuster.kube.Names;
import io.podmuster.model.Gang;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Trait;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * A subgroup for each role. KAI then reads only their minimums, so these must add up to the
 * group's.
 */
final class KaiSubGroups {
  static final String LABEL = Kai.PREFIX + "subgroup-name";

  /** The one subgroup of a group that lists none. */
  static final String IMPLICIT = "default";

  private static final int HASH_BYTES = 5;

  private KaiSubGroups() {}

  static boolean areGivenAt(Level level, Membership member) {
    return !member.isBare()
        && !member.kind().has(Trait.ONE_ROLE)
        && !member.kind().isPerRole(level);
  }

  static String nameOf(String role) {
    return Names.isDnsLabel(role)
        ? role
        : "role-" + HexFormat.of().formatHex(Digests.sha256(role), 0, HASH_BYTES);
  }

  /**
   * By role. A role that the workload has lost keeps a subgroup while it has pods, or KAI would not
   * see them.
   */
  static Map<String, Long> minimums(GroupPlan plan, VerifiedMembers verified) {
    Map<String, Long> minimums = new LinkedHashMap<>();
    List<Gang.Part> parts = plan.workload() == null ? List.of() : plan.gang().parts();
    List<Long> shares = plan.gang().shares(plan.need().minimum());
    // Under a declaration that names the wrong label, the pods show no role.
    boolean roleless = verified.activePods("") > 0;
    for (int i = 0; i < parts.size(); i++) {
      String role = parts.get(i).podSet().role();
      minimums.merge(
          role,
          roleless ? Math.min(shares.get(i), verified.activePods(role)) : shares.get(i),
          Long::sum);
    }
    verified.roster().roles().forEach(role -> minimums.putIfAbsent(role, 0L));
    // KAI has no word for "any so many pods". Those that run count first, and then the roles in
    // their order.
    raise(minimums, plan.need().minimum(), verified::placed);
    raise(
        minimums,
        plan.need().minimum(),
        role ->
            roleless
                ? verified.activePods(role)
                : plan.gang().firstWaveOf(set -> set.role().equals(role)));
    raise(
        minimums,
        plan.need().minimum(),
        role -> role.isEmpty() ? Long.MAX_VALUE : verified.activePods(role));
    minimums.replaceAll((role, minimum) -> minimum + verified.predecessors(role));
    minimums
        .entrySet()
        .removeIf(
            role -> role.getValue() == 0 && !verified.roster().roles().contains(role.getKey()));
    return minimums;
  }

  private static void raise(Map<String, Long> minimums, long total, ToLongFunction<String> most) {
    long lacking = total - minimums.values().stream().mapToLong(Long::longValue).sum();
    for (Map.Entry<String, Long> role : minimums.entrySet()) {
      if (lacking <= 0) {
        return;
      }
      long more = Math.max(0, Math.min(lacking, most.applyAsLong(role.getKey()) - role.getValue()));
      role.setValue(role.getValue() + more);
      lacking -= more;
    }
  }
}
