package io.podmuster.schedulers.kai;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.GroupMembership;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.GroupValues;
import io.podmuster.gate.plan.PodGroupProvider;
import io.podmuster.gate.plan.Reason;
import io.podmuster.gate.plan.VerifiedMembers;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.Topology;
import io.podmuster.model.Workload;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * KAI's PodGroups. KAI counts only live pods, and evicts a running group that stays below its
 * minimum unless told not to.
 */
final class KaiProvider implements PodGroupProvider {
  private static final String GRACE_PERIOD = "stalenessGracePeriod";
  private static final String NEVER = "-1s";

  @Override
  public GangScheduler scheduler() {
    return Kai.SCHEDULER;
  }

  @Override
  public List<Action> prepare(GroupPlan plan, ClusterView cluster) {
    // A group made before the Topologies are read would lack its domain.
    return Lists.any(plan.pods(), pod -> !Topology.of(pod).isEmpty())
            && cluster.serves(Kai.TOPOLOGY) == ClusterView.Served.UNKNOWN
            && cluster.get(Kai.TOPOLOGY, "", "") instanceof Lookup.Unknown unknown
        ? List.of(
            new Action.Notice(
                List.of(plan.reference().pod()), Reason.API_UNAVAILABLE, unknown.why()))
        : List.of();
  }

  /** Older releases of KAI drop the two durations, so they are not kept in step. */
  @Override
  public ObjectNode fixedSpec(GroupPlan plan, ClusterView cluster) {
    KaiRequests requests = KaiRequests.of(plan);
    return Json.object()
        .put("queue", requests.queue())
        .put(GRACE_PERIOD, requests.duration("staleness-grace-period").orElse(NEVER))
        .put(
            "preemptionDelay",
            requests
                .duration("preemption-delay")
                .filter(delay -> !delay.startsWith("-"))
                .orElse(null));
  }

  @Override
  public String madeWith(GroupPlan plan, ClusterView cluster) {
    return "queue=" + KaiRequests.of(plan).queue();
  }

  @Override
  public boolean canMove() {
    return true;
  }

  @Override
  public long firstMinimum(Gang gang, long needed, ClusterView cluster) {
    return needed;
  }

  @Override
  public Optional<String> queueOf(Gang gang, Workload workload, ClusterView cluster) {
    return Optional.of(
        KaiRequests.of(workload, Lists.map(gang.parts(), part -> part.podSet().template()))
            .queue());
  }

  @Override
  public long minimum(GroupPlan plan, VerifiedMembers verified) {
    return plan.need().minimum() + verified.predecessors(false);
  }

  @Override
  public GroupValues values(GroupPlan plan, VerifiedMembers verified, Field group, long minimum) {
    KaiRequests requests = KaiRequests.of(plan);
    ClusterView cluster = verified.cluster();
    // Where eviction cannot be turned off, a running group never waits for more than it has.
    boolean evicts =
        group.isPresent()
            && group.get("spec", GRACE_PERIOD).isAbsent()
            && verified.roster().hasBoundPods();
    GroupValues values = new GroupValues();
    values.spec.put(
        "minMember", evicts ? Math.max(1, Math.min(minimum, verified.placed())) : minimum);
    values.spec.put("priorityClassName", requests.priorityClass(cluster));
    values.spec.put("preemptibility", requests.preemptibility().orElse(null));
    if (!verified.roster().hasBoundPods()) {
      String pool = requests.label(KaiRequests.NODE_POOL).text();
      values.labels.put(KaiRequests.NODE_POOL, pool.isEmpty() ? null : pool);
    }
    values.set(
        KaiTopology.FIELD,
        KaiTopology.attainable(
            commonTopology(plan, requests, cluster),
            group.get("spec", KaiTopology.FIELD),
            verified.placed()));
    GroupMembership grouping = plan.reference().grouping();
    if (KaiSubGroups.areGivenAt(grouping.level(), grouping.membership())) {
      values.set(
          "subGroups", subGroups(plan, verified, requests, group.get("spec", "subGroups"), evicts));
    }
    return values;
  }

  private static ArrayNode subGroups(
      GroupPlan plan,
      VerifiedMembers verified,
      KaiRequests requests,
      Field stored,
      boolean evicts) {
    Map<String, Field> pods = new HashMap<>();
    plan.gang().parts().forEach(part -> pods.put(part.podSet().role(), part.podSet().template()));
    Topology common = Topology.of(plan.gang());
    String named = KaiTopology.nameIn(requests);
    ArrayNode subGroups = Json.array();
    KaiSubGroups.minimums(plan, verified)
        .forEach(
            (role, minimum) -> {
              String name = KaiSubGroups.nameOf(role);
              Field pod = pods.getOrDefault(role, Field.ABSENT);
              ObjectNode wanted = KaiTopology.stated(pod, named);
              if (wanted.isEmpty() && !Topology.of(pod).equals(common)) {
                wanted = KaiTopology.translate(Topology.of(pod), named, verified.cluster());
              }
              JsonNode topology =
                  KaiTopology.attainable(
                      wanted,
                      stored.named(name).orElse(Field.ABSENT).get(KaiTopology.FIELD),
                      verified.placed(role));
              ObjectNode subGroup =
                  subGroups
                      .addObject()
                      .put("name", name)
                      .put(
                          "minMember",
                          Math.min(minimum, evicts ? verified.placed(role) : Integer.MAX_VALUE));
              if (!topology.isEmpty()) {
                subGroup.set(KaiTopology.FIELD, topology);
              }
            });
    return subGroups;
  }

  /**
   * KAI's own annotations win over Podmuster's. Those of one child of a workload are not about all
   * of it.
   */
  private static ObjectNode commonTopology(
      GroupPlan plan, KaiRequests requests, ClusterView cluster) {
    String named = KaiTopology.nameIn(requests);
    GroupMembership grouping = plan.reference().grouping();
    List<Field> holders =
        KaiSubGroups.areGivenAt(grouping.level(), grouping.membership())
            ? Lists.filter(
                requests.owners(),
                owner ->
                    grouping.level() != Level.WORKLOAD
                        || !owner.equals(plan.reference().owners().nearest())
                        || owner.equals(plan.reference().owners().runner()))
            : Lists.concat(requests.owners(), requests.pods());
    return Lists.first(
            Lists.map(holders, holder -> KaiTopology.stated(holder, named)),
            stated -> !stated.isEmpty())
        .orElseGet(() -> KaiTopology.translate(Topology.of(plan.gang()), named, cluster));
  }
}
