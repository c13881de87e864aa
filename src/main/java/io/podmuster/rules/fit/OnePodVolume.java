package io.podmuster.rules.fit;

import io.podmuster.fit.Need;
import io.podmuster.fit.Volumes;
import io.podmuster.kueue.ClusterQueues;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

final class OnePodVolume extends Rule {
  OnePodVolume() {
    super(
        "fit.one-pod-volume",
        Severity.WARN,
        "Several pods that run together name one ReadWriteOncePod claim. The scheduler places only one of them, on any cluster.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Set<String> reported = new HashSet<>();
    for (Need need : Needs.of(subject)) {
      Map<String, Long> users = new HashMap<>();
      for (Need.Part part : need.parts()) {
        Set<String> counted = new HashSet<>();
        for (Volumes.Use use :
            Volumes.of(part.set(), subject.workload().namespace(), subject.cluster())) {
          String name = use.at().text();
          if (use.hasOnlyMode("ReadWriteOncePod")
              && counted.add(name)
              && users.merge(name, part.needed(), Long::sum) > 1
              && !ClusterQueues.mayRunElsewhere(subject.workload(), subject.cluster())
              && reported.add(name)) {
            report
                .doubtfulUnless(need.tie() == Need.Tie.GANG)
                .add(
                    use.at(),
                    "%s has several pods that use the ReadWriteOncePod claim \"%s\", and only one can be scheduled at a time.%s"
                        .formatted(need.title(), name, need.tie().consequence()),
                    "Use a ReadWriteMany claim, or give each pod a volume of its own.");
          }
        }
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
