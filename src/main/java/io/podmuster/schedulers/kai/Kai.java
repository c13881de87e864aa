package io.podmuster.schedulers.kai;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Report;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.SchedulerQueues;
import java.util.Optional;

/** The KAI scheduler and its queues. */
public final class Kai implements SchedulerQueues {
  public static final Kind POD_GROUP =
      Kind.namespaced("scheduling.run.ai", "PodGroup", "podgroups", "v2alpha2");
  public static final Kind QUEUE = Kind.clusterScoped("scheduling.run.ai", "Queue", "queues", "v2");

  private static final String PREFIX = "kai.scheduler/";
  private static final String QUEUE_LABEL = PREFIX + "queue";

  public static final GangScheduler SCHEDULER =
      new GangScheduler(
              "kai", "KAI", "kai-scheduler", GangScheduler.Link.annotation("pod-group-name"))
          .with(GangScheduler.Feature.OWN_QUEUES)
          .withPodGroups(POD_GROUP)
          .withMinimumOnWorkload(Kai::batchMinimum);

  public static final Integration INTEGRATION =
      Integration.of(
              SCHEDULER,
              new Kai(),
              WorkloadKind.ofGroups(POD_GROUP),
              new RuleCase("gang.invalid-group", Kai::checkGroup),
              RuleList.before("gang.above-kueue-count", new KaiNameReplaced()))
          .consulting(QUEUE)
          .readingKeys("pod-group", PREFIX);

  private Kai() {}

  /** KAI reads it on a Job, and on a workload that consists of Jobs. */
  private static Field batchMinimum(Workload workload) {
    boolean ofJobs =
        workload.is(workload.shape())
            && Lists.any(workload.podSets(), set -> set.job().isPresent());
    return ofJobs ? workload.body().annotation(PREFIX + "batch-min-member") : Field.ABSENT;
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

  @Override
  public Optional<Route> routeOf(PodSet set, Subject subject) {
    return SchedulerQueues.named(
            SCHEDULER,
            set,
            subject,
            subject.workload().object().label(QUEUE_LABEL),
            set.template().label(QUEUE_LABEL))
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
}
