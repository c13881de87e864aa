package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Defaults;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.KeyHome;
import io.podmuster.rules.gang.TopologyIgnored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The Volcano scheduler. */
public final class Volcano {
  private static final String GROUP = "scheduling.volcano.sh";

  public static final Kind POD_GROUP = Kind.namespaced(GROUP, "PodGroup", "podgroups", "v1beta1");
  public static final Kind QUEUE = Kind.clusterScoped(GROUP, "Queue", "queues", "v1beta1");

  public static final Kind HYPER_NODE =
      Kind.clusterScoped("topology.volcano.sh", "HyperNode", "hypernodes", "v1alpha1");

  public static final String GROUP_NAME = "scheduling.k8s.io/group-name";

  /**
   * On a Job, ReplicaSet or StatefulSet: the minimum of the group that Volcano makes for its pods.
   */
  static final String MIN_MEMBER = GROUP + "/group-min-member";

  public static final GangScheduler SCHEDULER =
      new GangScheduler("volcano", "Volcano", "volcano", GangScheduler.Link.annotation(GROUP_NAME))
          .with(
              GangScheduler.Feature.PROVIDER,
              GangScheduler.Feature.COUNTS_SUCCEEDED_PODS,
              GangScheduler.Feature.KEEPS_TOPOLOGY,
              GangScheduler.Feature.REFINES_TOPOLOGY,
              GangScheduler.Feature.IGNORES_KUBE_SCHEDULER_GROUPS)
          .withPodGroups(POD_GROUP)
          .withRequests(Volcano::requests);

  public static final Integration INTEGRATION =
      Integration.of(
              SCHEDULER,
              new VolcanoProvider(),
              new VolcanoQueues(),
              new VolcanoReports(),
              new VolcanoTaskStamp(),
              WorkloadKind.ofGroups(POD_GROUP)
                  .withDefaults(group -> Defaults.fill(group, "spec.queue", VolcanoQueue.DEFAULT)),
              new Integration.PlainName(QUEUE),
              new Integration.HarmlessWebhook("mutatepod.volcano.sh"),
              new Integration.KeyMark("volcano.sh/", true),
              new Integration.Gate(
                  GROUP + "/queue-allocation-gate",
                  "Volcano lifts it once its queue has room and no other gate is left"),
              KeyHome.podAnnotations("Volcano", GROUP_NAME),
              KeyHome.annotations("Volcano", Volcano::queueHolders, VolcanoQueue.ANNOTATION),
              KeyHome.annotations(
                  "Volcano",
                  workload ->
                      Lists.filter(
                          Lists.map(workload.podSets(), PodSet::controller), Field::isPresent),
                  MIN_MEMBER),
              new RuleCase("gang.invalid-group", VolcanoCases::checkGroup),
              GangRule.caseOf(TopologyIgnored.ID, VolcanoTopology::check),
              new RuleCase("queue.missing", VolcanoCases::checkQueueExists),
              new RuleCase("queue.stopped", VolcanoCases::checkQueueIsOpen),
              new RuleCase("queue.inactive", VolcanoCases::checkQueueIsLeaf),
              new RuleCase("queue.above-ceiling", VolcanoCases::checkCapability),
              RuleList.before(
                  "gang.above-kueue-count", new VolcanoKeyIgnored(), new VolcanoTaskMinimum()))
          .consulting(QUEUE, HYPER_NODE);

  private Volcano() {}

  /** Whether the set's pods name a scheduler that is Volcano. */
  public static boolean runs(PodSet set, Subject subject) {
    return subject.context().providerOf(set.template()).filter(SCHEDULER::equals).isPresent();
  }

  private static List<GroupRequest> requests(PodSet set) {
    List<GroupRequest> requests = new ArrayList<>(0);
    Field stated = set.controller().annotation(MIN_MEMBER);
    if (stated.isPresent()) {
      Optional<GroupRequest.Minimum> minimum =
          stated.numberInText().stream()
              .mapToObj(pods -> new GroupRequest.Minimum(pods, stated, true))
              .findFirst();
      requests.add(
          new GroupRequest(
              GroupRequest.Type.ANNOTATION, stated, Optional.of(SCHEDULER), true, minimum));
    }
    Field queue = VolcanoQueue.annotationOn(set.template());
    if (queue.isPresent()) {
      requests.add(GroupRequest.of(GroupRequest.Type.QUEUE, queue, SCHEDULER));
    }
    return requests;
  }

  /**
   * Volcano reads the pod's queue; whoever makes a group for a whole workload reads the workload's.
   */
  private static List<Field> queueHolders(Workload workload) {
    boolean madeByPodmuster =
        Lists.any(workload.templates(), template -> Level.of(template).isPresent());
    List<Field> holders = new ArrayList<>();
    if (madeByPodmuster || workload.operatorGroups().policy().copiesAnnotations()) {
      holders.add(workload.body());
    }
    if (madeByPodmuster) {
      holders.add(workload.object());
      holders.addAll(workload.jobTemplates());
    }
    return Lists.concat(holders, workload.templates());
  }
}
