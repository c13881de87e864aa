package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Pods;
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
  void check(Plan plan, Report report) {
    for (Member member : plan.members()) {
      if (member.isGroupedByPodmuster() || member.mechanisms().size() < 2) {
        continue;
      }
      List<Mechanism> gangs =
          member.mechanisms().stream()
              .filter(each -> each.asksForGang() && each.system().isPresent())
              .toList();
      for (Mechanism other : gangs) {
        Mechanism first = gangs.get(0);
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
      Field ofJob = member.set().job().get("scheduling");
      if (ofJob.isPresent()) {
        member
            .marker(GangSystem.NATIVE)
            .ifPresent(
                named ->
                    report.add(
                        ofJob,
                        "The template names PodGroup \"%s\", so the Job makes no group of its own and this field has no effect."
                            .formatted(named.at().text()),
                        "Remove either scheduling or the template's schedulingGroup."));
      }
    }
  }
}
