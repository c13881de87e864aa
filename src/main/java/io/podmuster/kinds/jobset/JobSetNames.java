package io.podmuster.kinds.jobset;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Names;
import io.podmuster.model.Count;
import io.podmuster.model.NameLimit;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.rules.name.DuplicateName;
import io.podmuster.rules.name.InvalidName;
import java.util.List;

/** The names that JobSet derives from a set's and from those of its replicated jobs. */
public final class JobSetNames {
  private JobSetNames() {}

  public static List<NameLimit> limits(Workload workload) {
    return Lists.map(workload.podSets(), JobSetNames::limit);
  }

  private static NameLimit limit(PodSet set) {
    String job = "-" + set.role() + "-" + set.replicas().lastIndex();
    Field completions = set.job().get("completions");
    if (set.job().get("completionMode").is("NonIndexed")) {
      return NameLimit.appended(job, "JobSet", "a Job");
    }
    // JobSet's webhook counts the random part of a pod's name only where completions is written.
    return completions.isAbsent()
        ? NameLimit.ofHost(job + "-0")
        : NameLimit.appended(
            job + "-" + Count.of(completions, 1).lastIndex() + "-xxxxx", "JobSet", "a pod");
  }

  static void checkForms(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (!workload.hasShape(JobSets.JOB_SET)) {
      return;
    }
    workload
        .podSets()
        .forEach(set -> InvalidName.checkPart(set.source().get("name"), "job", "Job", report));
    Field subdomain = workload.spec().get("network", "subdomain");
    if (Values.breaks(subdomain, Names::isDns1035Label)) {
      report.add(
          subdomain,
          "\"" + subdomain.text() + "\" cannot name a Service, so the JobSet will be refused.",
          InvalidName.SERVICE_FORM + " The limit is 63 characters.");
    }
  }

  static void checkRepeats(Subject subject, Report report) {
    if (subject.workload().hasShape(JobSets.JOB_SET)) {
      DuplicateName.check(
          subject.workload().spec().get("replicatedJobs"), "name", "replicated jobs", report);
    }
  }
}
