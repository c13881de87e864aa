package io.podmuster.schedulers.kai;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.model.Level;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.GangRule;
import io.podmuster.rules.gang.Member;
import io.podmuster.rules.gang.TopologyIgnored;
import io.podmuster.rules.queue.SchedulerQueues;
import io.vertx.ext.web.Route;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** The KAI scheduler and its queues. */
public final class Kai implements SchedulerQueues {
  public static final Kind POD_GROUP =
      Kind.namespaced("scheduling.run.ai", "PodGroup", "podgroups", "v2alpha2");
  public static final Kind QUEUE = Kind.clusterScoped("scheduling.run.ai", "Queue", "queues", "v2");

  public static final Kind TOPOLOGY =
      Kind.clusterScoped("kai.scheduler", "Topology", "topologies", "v1alpha1");

  static final String PREFIX = "kai.scheduler/";
  static final String SKIP_POD_GROUPER = PREFIX + "skip-podgrouper";
  static final String QUEUE_LABEL = PREFIX + "queue";
  private static final String BATCH_MINIMUM = PREFIX + "batch-min-member";
  static final String PREEMPTIBILITY = PREFIX + "preemptibility";

  public static final GangScheduler SCHEDULER =
      new GangScheduler(
              "kai", "KAI", "kai-scheduler", GangScheduler.Link.annotation("pod-group-name"))
          .with(
              GangScheduler.Feature.PROVIDER,
              GangScheduler.Feature.OWN_QUEUES,
              GangScheduler.Feature.GROUPS_PODS_ITSELF,
              GangScheduler.Feature.CLUSTER_WIDE_GROUP_NAMES,
              GangScheduler.Feature.COUNTS_BY_ROLE_ONLY,
              GangScheduler.Feature.KEEPS_TOPOLOGY,
              GangScheduler.Feature.REFINES_TOPOLOGY)
          .with(new KaiPitfalls())
          .withPodGroups(POD_GROUP)
          .withMinimumOnWorkload(Kai::batchMinimum);

  public static final Integration INTEGRATION =
      Integration.of(
              SCHEDULER,
              new Kai(),
              new KaiProvider(),
              new KaiStamp(),
              new KaiReports(),
              // It changes only pods that ask for a fraction of a GPU.
              new Integration.HarmlessWebhook("admission.run.ai"),
              GangRule.caseOf(TopologyIgnored.ID, KaiTopology::check),
              WorkloadKind.ofGroups(POD_GROUP),
              new RuleCase("gang.invalid-group", Kai::checkGroup),
              GangRule.caseOf("gang.short-last-wave", Kai::checkLastWave),
              GangRule.caseOf("gang.templates-disagree", Kai::checkEveryRoleIsGrouped),
              new RuleCase("queue.missing", KaiCases::checkQueueExists),
              new RuleCase("queue.inactive", KaiCases::checkQueueIsLeaf),
              new RuleCase("queue.above-ceiling", KaiCases::checkLimits),
              RuleList.before("gang.above-kueue-count", new KaiNameReplaced()))
          .consulting(QUEUE, TOPOLOGY)
          .readingKeys("pod-group", PREFIX);

  private Kai() {}

  /** KAI reads it on a Job, and on a workload that consists of Jobs. */
  private static Field batchMinimum(Workload workload) {
    boolean ofJobs =
        workload.is(workload.shape())
            && Lists.any(workload.podSets(), set -> set.job().isPresent());
    return ofJobs
            && !Lists.any(
                workload.templates(),
                template -> Level.of(template).orElse(Level.EXISTING) != Level.EXISTING)
        ? workload.body().annotation(BATCH_MINIMUM)
        : Field.ABSENT;
  }

  /**
   * In a workload of Jobs, KAI 0.17 makes each Job a gang of its parallelism (jobset_grouper.go).
   */
  private static void checkLastWave(GangFacts plan, Report report) {
    if (plan.workload().runner().has(Trait.KUBERNETES_OWN)) {
      return;
    }
    for (Member member : plan.members()) {
      PodSet set = member.set();
      Field completions = set.job().get("completions");
      long atOnce = set.count().value();
      long last = atOnce > 1 && set.total() > 0 ? completions.numberOr(0) % atOnce : 0;
      if (last > 0
          && member.scheduler().equals(Optional.of(SCHEDULER))
          && !member.bypassesScheduler()
          && !member.isGroupedByPodmuster()
          && member.marker(SCHEDULER).isEmpty()
          && set.controller().annotation(BATCH_MINIMUM).isAbsent()) {
        report.add(
            completions,
            "The Job runs %d pods, %d at a time, and KAI makes it a gang of %2$d. The last batch has only %d, so it may never be scheduled."
                .formatted(completions.numberOr(0), atOnce, last),
            "Make completions a multiple of parallelism, or set the annotation %s on the Job template."
                .formatted(BATCH_MINIMUM));
      }
    }
  }

  /** KAI's own group for the pods without the label also waits for those that have it. */
  private static void checkEveryRoleIsGrouped(GangFacts plan, Report report) {
    List<Member> members =
        Lists.filter(
            plan.members(),
            member ->
                member.scheduler().equals(Optional.of(SCHEDULER))
                    && !member.bypassesScheduler()
                    && member.set().total() > 0);
    if (!Lists.any(members, Member::isGroupedByPodmuster)) {
      return;
    }
    for (Member member : members) {
      if (member.level().isEmpty() && member.marker(SCHEDULER).isEmpty()) {
        report
            .doubtfulUnless(
                plan.workload().runner().has(Trait.KNOWN_TEMPLATES) && !plan.workload().isRuntime())
            .add(
                member.template().label(Keys.GANG),
                "KAI will put the pods of %s into a group of its own, which also waits for the pods that are in Podmuster's, so they will never start."
                    .formatted(member.set().role()),
                "Give every template the label, or none. With the level role, each role starts by itself.");
      }
    }
  }

  private static void checkGroup(Subject subject, Report report) {
    Workload group = subject.workload();
    if (group.is(POD_GROUP)
        && group.spec().get("minMember").isPresent()
        && group.spec().get("minSubGroup").isPresent()) {
      report.addDoubtful(
          group.spec().get("minSubGroup"),
          "KAI takes either minMember or minSubGroup, so it may refuse the group or ignore one.",
          "Remove one of them.");
    }
  }

  /** The label that names the set's queue, if its pods go to KAI. */
  static Optional<Field> queueOf(PodSet set, Subject subject) {
    return SchedulerQueues.named(
        SCHEDULER,
        set,
        subject,
        subject.workload().object().label(QUEUE_LABEL),
        set.template().label(QUEUE_LABEL));
  }

  /** KAI's chart makes these queues, so files rarely hold them. */
  static boolean isBuiltIn(String queue) {
    return queue.equals(KaiRequests.DEFAULT_QUEUE) || queue.equals("default-parent-queue");
  }

  @Override
  public Optional<Route> routeOf(PodSet set, Subject subject) {
    return queueOf(set, subject)
        .map(
            queue ->
                new Route(
                    true,
                    routes ->
                        routes
                            .unlessInstalled(queue, "KAI", QUEUE, POD_GROUP)
                            .or(
                                () ->
                                    routes.unlessExists(queue, "KAI queue", QUEUE, queue.text()))));
  }

  @Override
  public Optional<Shown> queueOf(Field podGroup) {
    return Optional.of(podGroup.get("spec", "queue").text())
        .filter(name -> POD_GROUP.describes(podGroup) && !name.isEmpty())
        .map(name -> new Shown("KAI queue", QUEUE, name, Kai::state));
  }

  private static String state(Field queue) {
    Field gpus = queue.get("spec", "resources", "gpu");
    return "GPU quota %s, limit %s".formatted(amount(gpus.get("quota")), amount(gpus.get("limit")));
  }

  private static String amount(Field gpus) {
    BigDecimal amount = Quantity.of(gpus).orElse(BigDecimal.ZERO);
    return amount.signum() < 0 ? "unbounded" : amount.stripTrailingZeros().toPlainString();
  }

  @Override
  public Optional<Hold> holdOn(Field podGroup, List<Field> events) {
    return KaiReports.holdOn(podGroup);
  }
}
