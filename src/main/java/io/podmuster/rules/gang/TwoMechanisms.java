package io.podmuster.rules.gang;

import io.podmuster.kube.Keys;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;

final class TwoMechanisms extends GangRule {
  static final String ID = "gang.two-mechanisms";

  TwoMechanisms() {
    super(
        ID,
        Severity.DENY,
        "Podmuster is asked to make the PodGroup, and the workload gets one in another way too. Only a warning where the two belong to different schedulers, or the second needs an operator's setting.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Member member : plan.members()) {
      if (!member.isGroupedByPodmuster()) {
        continue;
      }
      for (GroupRequest other : member.requests()) {
        boolean clashes =
            plan.isOfOwnController(other)
                || (other.type() != GroupRequest.Type.ANNOTATION
                    && other.system().isPresent()
                    && other.system().equals(member.scheduler()));
        String fix =
            "Remove one of them, or set the label to \"existing\", with which Podmuster only waits for the other's group.";
        if (clashes) {
          report.add(
              other.at(),
              "Both this field and the label %s ask for a PodGroup, but a pod can be in only one."
                  .formatted(Keys.GANG),
              fix);
        } else if (other.type() == GroupRequest.Type.OPERATOR) {
          report.addDoubtful(
              other.at(),
              "The pods get the gang that the label %s asks Podmuster for, and not their operator's."
                  .formatted(Keys.GANG),
              fix);
        } else if (other.asksForGang()) {
          report.addDoubtful(
              other.at(),
              "This field asks %s for a gang, and the label %s asks Podmuster for another. The scheduler will honour only one."
                  .formatted(
                      other.system().map(GangScheduler::toString).orElse("the operator"),
                      Keys.GANG),
              other.type() == GroupRequest.Type.ANNOTATION
                  ? "Remove it; the annotation %s sets Podmuster's minimum."
                      .formatted(Keys.MIN_COUNT)
                  : fix);
        }
      }
    }
  }
}
