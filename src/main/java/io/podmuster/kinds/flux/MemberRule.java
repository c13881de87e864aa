package io.podmuster.kinds.flux;

import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A rule about each member of an Ensemble. */
abstract class MemberRule extends Rule {
  private record Members(List<EnsembleMember> all) {}

  MemberRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  @Override
  public void check(Subject subject, Report report) {
    if (subject.workload().hasShape(Flux.ENSEMBLE)) {
      subject
          .derive(
              Members.class, each -> new Members(EnsembleMember.allOf(each.workload().object())))
          .all()
          .forEach(member -> check(member, report));
    }
  }

  abstract void check(EnsembleMember member, Report report);

  /** Whether the member brings Python of its own, which may do and record anything. */
  static boolean hasCustomCode(EnsembleMember member) {
    return !member.config().get("custom").text().isBlank();
  }

  static Set<String> jobNames(EnsembleMember member) {
    return member.config().get("jobs").items().stream()
        .map(job -> job.get("name").text())
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
