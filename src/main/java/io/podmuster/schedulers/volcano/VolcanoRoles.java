package io.podmuster.schedulers.volcano;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.GroupMembership;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.SiblingPods;
import io.podmuster.gate.plan.VerifiedMembers;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Names;
import io.podmuster.model.Gang;
import io.podmuster.model.PodSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Tells Volcano which pods make up a group's minimum. */
final class VolcanoRoles {
  private final GroupPlan plan;
  private final VerifiedMembers verified;
  private final List<Gang.Part> parts;
  private final List<Long> shares;

  VolcanoRoles(GroupPlan plan, VerifiedMembers verified) {
    this.plan = plan;
    this.verified = verified;
    this.parts = plan.workload() == null ? List.of() : plan.gang().parts();
    this.shares = plan.gang().shares(plan.need().minimum());
  }

  /** Each role's minimum. A pod without a task is counted for none, so it lowers its role's. */
  ObjectNode minTaskMember() {
    ObjectNode minimums = Json.object();
    GroupMembership grouping = plan.reference().grouping();
    // Under a declaration that names the wrong label, the pods show no role.
    if (parts.size() < 2
        || verified.activePods("") > 0
        || !VolcanoTask.isGivenAt(grouping.level(), grouping.membership().kind())) {
      return minimums;
    }
    for (int i = 0; i < parts.size(); i++) {
      PodSet set = parts.get(i).podSet();
      long share =
          shares.get(i)
              - verified.active(set.role()).mapToLong(SiblingPods::activeWithoutTask).sum();
      if (share > 0) {
        String own = VolcanoTask.of(set.template());
        String task = own.isEmpty() ? set.role() : own;
        long succeeded = sum(set, SiblingPods::succeededWithTask);
        minimums.put(task, minimums.path(task).asLong() + share + succeeded);
      }
    }
    return minimums;
  }

  /**
   * Subgroups keep each multi-host replica whole and give a role its own topology. They also make
   * Volcano place the needed pods first: else optional ones can take their room in every attempt.
   */
  ArrayNode subGroupPolicy(Field stored) {
    boolean ownTopologies = VolcanoRequests.commonTopology(plan).isEmpty();
    boolean ordered = hasOptionalPods();
    ArrayNode policies = Json.array();
    for (int i = 0; i < parts.size(); i++) {
      PodSet set = parts.get(i).podSet();
      long share = shares.get(i);
      long hosts = set.hostGroups().size();
      Field before = stored.named(set.role()).orElse(Field.ABSENT);
      JsonNode topology =
          VolcanoRequests.attainable(
              ownTopologies ? VolcanoRequests.topology(set.template()) : Json.object(),
              before.get("networkTopology"),
              verified.placed(set.role()));
      // A pod that is left out of the subgroup would lose its topology.
      Set<String> extras =
          topology.isEmpty()
              ? WaitingExtras.ranks(plan, verified, set.role(), share, before)
              : Set.of();

      ObjectNode policy;
      // Older releases of an operator may not say which replica a host is of.
      if (hosts > 1 && set.template().label(set.hostGroups().label()).isPresent()) {
        policy = policy(set, set.hostGroups().label(), hosts, share / hosts);
      } else if (hasOwnLabel(set)
          && (!topology.isEmpty() || !extras.isEmpty() || (ordered && share > 0))) {
        policy =
            policy(
                set,
                Keys.ROLE,
                Math.max(1, share + sum(set, SiblingPods::succeeded)),
                Math.min(1, share));
        WaitingExtras.leaveOut(extras, policy);
      } else {
        continue;
      }
      policies.add(topology.isEmpty() ? policy : policy.set("networkTopology", topology));
    }
    return policies;
  }

  private boolean hasOptionalPods() {
    return parts.size() > 1
        && IntStream.range(0, parts.size())
            .anyMatch(i -> verified.activePods(parts.get(i).podSet().role()) > shares.get(i));
  }

  /** Whether the role label picks out just this set's pods. */
  private boolean hasOwnLabel(PodSet set) {
    return Names.isLabelValue(set.role())
        && verified.roster().roles().stream()
            .noneMatch(
                other ->
                    !other.equals(set.role())
                        && verified.roster().labelOf(other).equals(set.role()));
  }

  private static ObjectNode policy(PodSet set, String sameLabel, long size, long needed) {
    String role = set.roleLabel();
    ObjectNode policy = Json.object().put("name", set.role());
    policy.putObject("labelSelector").putObject("matchLabels").put(Keys.ROLE, role);
    policy.putArray("matchLabelKeys").add(sameLabel);
    return policy.put("subGroupSize", size).put("minSubGroups", needed);
  }

  /** Over genuine pods and others alike, as Volcano cannot tell them apart. */
  private long sum(PodSet set, ToLongFunction<SiblingPods> count) {
    return verified.roster().siblingSets(set.role()).stream().mapToLong(count).sum();
  }
}
