package io.podmuster.rules.fit;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.PodFit;
import io.podmuster.fit.SelectorFailure;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.text.Plural;
import java.util.List;
import java.util.Objects;

final class FailingSelector extends NodeRule {
  FailingSelector() {
    super(
        "fit.failing-selector",
        "A claim's selector reads an attribute or capacity that some devices of its class lack. To the scheduler that is an error, and no mismatch: it gives up on the pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Capacity capacity = FitFacts.of(subject).capacity().orElse(null);
    for (PodSet set :
        capacity == null
            ? List.<PodSet>of()
            : Lists.filter(subject.workload().podSets(), each -> each.total() > 0)) {
      for (SelectorFailure failure :
          Objects.requireNonNull(capacity)
              .fitOf(set)
              .map(PodFit::selectorFailures)
              .orElse(List.of())) {
        report.addDoubtful(
            failure.claim().source(),
            "A selector of %s reads %s, which is missing on %s of its class, so the scheduler fails when it meets one."
                .formatted(
                    failure.claim().describe(),
                    failure.missing(),
                    Plural.of(failure.devices(), "device")),
            "Check the name, or test for it first with has() or in.");
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.MAY_STOP_UNPLACED_PODS;
  }
}
