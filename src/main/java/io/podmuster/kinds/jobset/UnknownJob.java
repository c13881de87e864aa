package io.podmuster.kinds.jobset;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.HashSet;
import java.util.Set;

final class UnknownJob extends Rule {
  UnknownJob() {
    super(
        "name.unknown-job",
        Severity.DENY,
        "A dependsOn or successPolicy names a replicated job that is not there. JobSet refuses that, but a training runtime accepts it.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (!workload.hasShape(JobSets.JOB_SET)) {
      return;
    }
    Set<String> earlier = new HashSet<>();
    for (PodSet set : workload.podSets()) {
      for (Field dependency : set.source().get("dependsOn").items()) {
        Field name = dependency.get("name");
        if (Values.breaks(name, earlier::contains)) {
          report.add(
              name,
              "Job \"%s\" depends on \"%s\", which is not listed before it, so the JobSet will be refused."
                  .formatted(set.role(), name.text()),
              NearNames.didYouMean(name.text(), earlier)
                  + "Name a job that comes earlier in the list.");
        }
      }
      earlier.add(set.role());
    }
    for (Field name : workload.spec().get("successPolicy", "targetReplicatedJobs").items()) {
      if (Values.breaks(name, earlier::contains)) {
        report.add(
            name,
            "There is no replicated job \"" + name.text() + "\", so the JobSet will be refused.",
            NearNames.didYouMean(name.text(), earlier) + "Name one of the replicated jobs.");
      }
    }
  }
}
