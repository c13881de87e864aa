package io.podmuster.schedulers.yunikorn;

import io.podmuster.model.GangScheduler;
import io.podmuster.model.Integration;
import io.podmuster.model.PodSet;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.KeyHome;
import io.podmuster.rules.queue.SchedulerQueues;
import io.vertx.ext.web.Route;
import java.util.Optional;

/** The YuniKorn scheduler and its queues. */
public final class Yunikorn implements SchedulerQueues {
  private static final String PREFIX = "yunikorn.apache.org/";
  private static final String TASK_GROUP = PREFIX + "task-group-name";
  static final String TASK_GROUPS = PREFIX + "task-groups";
  public static final String QUEUE = PREFIX + "queue";

  public static final GangScheduler SCHEDULER =
      new GangScheduler(
              "yunikorn", "YuniKorn", "yunikorn", GangScheduler.Link.annotation(TASK_GROUP))
          .with(
              GangScheduler.Feature.OWN_QUEUES,
              GangScheduler.Feature.TAKES_OVER_PODS,
              GangScheduler.Feature.PLACEHOLDERS);

  public static final Integration INTEGRATION =
      Integration.of(
              SCHEDULER,
              new Yunikorn(),
              KeyHome.podAnnotations("YuniKorn", TASK_GROUPS, TASK_GROUP),
              RuleList.before("gang.above-kueue-count", new YunikornTaskGroups()),
              RuleList.of(new SmallPlaceholder()))
          .readingKeys(PREFIX);

  private Yunikorn() {}

  /** YuniKorn keeps its queues in a file of its own, and may make them on demand. */
  @Override
  public Optional<Route> routeOf(PodSet set, Subject subject) {
    return SchedulerQueues.named(
            SCHEDULER, set, subject, set.template().label(QUEUE), set.template().annotation(QUEUE))
        .map(queue -> new Route(true, routes -> Optional.empty()));
  }
}
