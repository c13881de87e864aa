package io.podmuster.rules.gang;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

final class UnreadMarker extends GangRule {
  UnreadMarker() {
    super(
        "gang.unread-marker",
        Severity.WARN,
        "The workload asks for a gang or a queue in a way that its pods' scheduler does not read, so they start one by one, with no error.");
  }

  @Override
  void check(Plan plan, Report report) {
    for (Member member : plan.members()) {
      GangSystem scheduler = member.scheduler().orElse(null);
      if (scheduler == null || member.bypassesScheduler()) {
        continue;
      }
      List<Mechanism> wishes = wishes(member, plan.workload());
      String name = Pods.scheduler(member.template());
      if (!wishes.isEmpty()
          && wishes.stream()
              .noneMatch(
                  wish ->
                      wish.system().map(system -> isRead(system, scheduler, name)).orElse(true))) {
        Mechanism wish = wishes.get(0);
        GangSystem system = wish.system().orElseThrow();
        report.add(
            member.schedulerName(),
            "The pods go to scheduler \"%s\", which does not read %s (%s). %s"
                .formatted(
                    name,
                    wish.name(),
                    system,
                    member.isGroupedByPodmuster()
                        ? "It will have no effect."
                        : "They will start one by one, with no gang."),
            plan.schedulerFix(
                "Set schedulerName to the scheduler that runs %s.".formatted(system)));
      }
    }
  }

  /** Whatever else the default scheduler is mapped to, it may run the coscheduling plugin. */
  private static boolean isRead(GangSystem wish, GangSystem scheduler, String name) {
    return scheduler.mayRead(wish)
        || (name.equals(Pods.DEFAULT_SCHEDULER) && GangSystem.NATIVE.mayRead(wish));
  }

  private static List<Mechanism> wishes(Member member, Workload workload) {
    List<Mechanism> wishes = new ArrayList<>(0);
    if (!member.isGroupedByPodmuster()) {
      // These schedulers group an operator's pods themselves, whatever PodGroup it makes.
      boolean groupsItself =
          member.scheduler().filter(GangSystem.WITHOUT_PROVIDER::contains).isPresent();
      member.mechanisms().stream()
          .filter(Mechanism::asksForGang)
          .forEach(
              each ->
                  wishes.add(
                      groupsItself && each.type() == Mechanism.Type.OPERATOR
                          ? new Mechanism(each.type(), each.at(), member.scheduler(), true)
                          : each));
    }
    Field queue = member.template().annotation(GroupLink.VOLCANO_QUEUE_ANNOTATION);
    if (workload.hasShape(Kinds.LEADER_WORKER_SET)) {
      queue = queue.or(workload.body().annotation(GroupLink.VOLCANO_QUEUE_ANNOTATION));
    }
    if (queue.isPresent()) {
      wishes.add(
          new Mechanism(Mechanism.Type.ANNOTATION, queue, Optional.of(GangSystem.VOLCANO), true));
    }
    return wishes;
  }
}
