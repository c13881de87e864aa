package io.podmuster.rules.gang;

import io.podmuster.kube.Pods;
import io.podmuster.model.GroupRequest;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;

final class CompetingMarkers extends GangRule {
  CompetingMarkers() {
    super(
        "gang.competing-markers",
        Severity.WARN,
        "The pods ask for a group in two ways, and only one of them takes effect.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Member member : plan.members()) {
      if (member.isGroupedByPodmuster() || member.requests().size() < 2) {
        continue;
      }
      List<GroupRequest> gangs =
          member.requests().stream()
              .filter(each -> each.asksForGang() && each.system().isPresent())
              .toList();
      for (GroupRequest other : gangs) {
        GroupRequest first = gangs.get(0);
        if (!other.system().equals(first.system())) {
          report.add(
              other.at(),
              "This field asks %s for a gang, and %s asks %s. A scheduler honours only its own."
                  .formatted(
                      other.system().orElseThrow(), first.name(), first.system().orElseThrow()),
              "Keep the one that scheduler \"%s\" reads."
                  .formatted(Pods.scheduler(member.template())));
        }
      }
    }
  }
}
