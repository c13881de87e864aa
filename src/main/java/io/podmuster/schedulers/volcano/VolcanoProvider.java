package io.podmuster.schedulers.volcano;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.gate.plan.Action;
import io.podmuster.gate.plan.GroupPlan;
import io.podmuster.gate.plan.GroupValues;
import io.podmuster.gate.plan.PodGroupProvider;
import io.podmuster.gate.plan.Reason;
import io.podmuster.gate.plan.VerifiedMembers;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Workload;
import java.util.List;
import java.util.Optional;

/** Volcano's PodGroups, which have a queue, and can tell roles apart. */
final class VolcanoProvider implements PodGroupProvider {
  @Override
  public GangScheduler scheduler() {
    return Volcano.SCHEDULER;
  }

  @Override
  public boolean knowsRoleOf(Field pod) {
    return !VolcanoTask.of(pod).isEmpty();
  }

  @Override
  public List<Action> prepare(GroupPlan plan, ClusterView cluster) {
    // A group made before the namespaces are read would miss its namespace's queue.
    return cluster.serves(Kinds.NAMESPACE) == ClusterView.Served.UNKNOWN
            && namespace(plan, cluster) instanceof Lookup.Unknown unknown
        ? List.of(
            new Action.Notice(
                List.of(plan.reference().pod()), Reason.API_UNAVAILABLE, unknown.why()))
        : List.of();
  }

  @Override
  public ObjectNode fixedSpec(GroupPlan plan, ClusterView cluster) {
    String priorityClass = plan.priorityClass();
    return Json.object()
        .put("queue", queue(plan, cluster))
        .put("priorityClassName", priorityClass.isEmpty() ? null : priorityClass);
  }

  @Override
  public String madeWith(GroupPlan plan, ClusterView cluster) {
    return "priorityClass=" + plan.priorityClass() + ",queue=" + queue(plan, cluster);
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
        VolcanoQueue.ofGang(
                Lists.map(gang.parts(), part -> part.podSet().template()),
                List.of(workload.body(), workload.object()),
                workload.operatorGroups().policy().queueOfAnyGroup(),
                cluster.get(Kinds.NAMESPACE, "", workload.namespace()).found().orElse(Field.ABSENT))
            .name());
  }

  /** Volcano counts succeeded pods (job_info.go, ReadyTaskNum; 1.16), so they come on top. */
  @Override
  public long minimum(GroupPlan plan, VerifiedMembers verified) {
    return plan.need().minimum() + verified.roster().succeeded() + verified.predecessors(false);
  }

  @Override
  public GroupValues values(GroupPlan plan, VerifiedMembers verified, Field group, long minimum) {
    GroupValues values = new GroupValues();
    values.spec.put("minMember", minimum);
    values.minResources(isQueued(group) ? withoutPlaced(plan, verified) : plan.need().resources());
    VolcanoRoles roles = new VolcanoRoles(plan, verified);
    values.set("minTaskMember", roles.minTaskMember());
    values.set("subGroupPolicy", roles.subGroupPolicy(group.get("spec", "subGroupPolicy")));
    values.set(
        "networkTopology",
        VolcanoRequests.attainable(
            VolcanoRequests.commonTopology(plan),
            group.get("spec", "networkTopology"),
            verified.placed()));
    VolcanoRequests.copy(plan, values);
    // Volcano lets in a group without minResources unchecked. It must queue again before it
    // reserves.
    if (group.get("status", "phase").is("Inqueue")
        && group.get("spec", "minResources").isAbsent()
        && !plan.need().resources().isEmpty()
        && verified.placed() == 0) {
      values.status.put("phase", "Pending");
    }
    return values;
  }

  private static boolean isQueued(Field group) {
    Field phase = group.get("status", "phase");
    return phase.is("Pending") || phase.is("Inqueue");
  }

  /**
   * A group that loses a member before any has reached the phase Running goes back into the queue.
   * There Volcano adds minResources to what the placed members use (overcommit.go, 1.16), and on a
   * full cluster would never let the replacement in.
   */
  private static Resources withoutPlaced(GroupPlan plan, VerifiedMembers verified) {
    Resources needed = plan.need().resources();
    if (!verified.roster().hasUnscheduledPods() || verified.placed() == 0) {
      return needed;
    }
    Resources placed =
        verified.active().stream()
            .map(siblings -> siblings.leastRequests().times(siblings.placed()))
            .reduce(Resources.NONE, Resources::plus);
    Resources rest = needed.map((name, amount) -> amount.subtract(placed.get(name)));
    return rest.only(name -> rest.get(name).signum() > 0);
  }

  private static String queue(GroupPlan plan, ClusterView cluster) {
    Workload workload = plan.workload();
    return VolcanoQueue.ofGang(
            plan.pods(),
            plan.reference().owners().workloads(),
            workload == null ? Field.ABSENT : workload.operatorGroups().policy().queueOfAnyGroup(),
            namespace(plan, cluster).found().orElse(Field.ABSENT))
        .name();
  }

  private static Lookup namespace(GroupPlan plan, ClusterView cluster) {
    return cluster.get(Kinds.NAMESPACE, "", Meta.namespace(plan.reference().pod()));
  }
}
