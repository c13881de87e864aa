package io.podmuster.rules.gang;

import io.podmuster.kube.Pods;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.List;

final class UnreadMarker extends GangRule {
  UnreadMarker() {
    super(
        "gang.unread-marker",
        Severity.WARN,
        "The workload asks for a gang or a queue in a way that its pods' scheduler does not read, so they start one by one, with no error.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Member member : plan.members()) {
      GangScheduler scheduler = member.scheduler().orElse(null);
      if (scheduler == null || member.bypassesScheduler()) {
        continue;
      }
      List<GroupRequest> wishes = wishes(member);
      String name = Pods.scheduler(member.template());
      if (!wishes.isEmpty()
          && wishes.stream()
              .noneMatch(
                  wish ->
                      wish.system().map(system -> isRead(system, scheduler, name)).orElse(true))) {
        GroupRequest wish = wishes.get(0);
        GangScheduler system = wish.system().orElseThrow();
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

  /** Whatever else the default scheduler is mapped to, it may run a plugin. */
  private static boolean isRead(GangScheduler wish, GangScheduler scheduler, String name) {
    return scheduler.mayRead(wish)
        || (name.equals(Pods.DEFAULT_SCHEDULER) && wish.reachesDefaultScheduler());
  }

  private static List<GroupRequest> wishes(Member member) {
    List<GroupRequest> wishes = new ArrayList<>(0);
    if (!member.isGroupedByPodmuster()) {
      // These schedulers group an operator's pods themselves, whatever PodGroup it makes.
      boolean groupsItself =
          member.scheduler().filter(own -> !own.awaitsOthersGroups()).isPresent();
      member.requests().stream()
          .filter(GroupRequest::asksForGang)
          .forEach(
              each ->
                  wishes.add(
                      groupsItself && each.type() == GroupRequest.Type.OPERATOR
                          ? GroupRequest.of(each.type(), each.at(), member.scheduler())
                          : each));
    }
    wishes.addAll(member.queues());
    return wishes;
  }
}
