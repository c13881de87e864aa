package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Adapters;
import io.podmuster.workload.Submission;
import io.podmuster.workload.Workload;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Runs the catalogue on an object. Admission, the controller and every command get their verdicts
 * here.
 */
public final class Judge {
  private final Settings settings;
  private final ClusterView cluster;

  public Judge(Settings settings, ClusterView cluster) {
    this.settings = settings;
    this.cluster = cluster;
  }

  /** Judges a new object, or one from a file. One that is being deleted gets no finding. */
  public Judgement judge(Kind kind, Field object, String namespace) {
    if (Meta.isTerminating(object)) {
      return Judgement.CLEAN;
    }
    return new Judgement(findings(adapt(kind, object, namespace), List.of()));
  }

  /** Reports only what an update introduces, so that an object older than a rule stays editable. */
  public Judgement judgeUpdate(Kind kind, Field object, Field oldObject, String namespace) {
    List<Workload> before = adapt(kind, oldObject, namespace);
    List<Finding> findings = findings(adapt(kind, object, namespace), before);
    if (!findings.isEmpty()) {
      List<Finding> old = findings(before, List.of());
      // An edit may move an old fault to another index, or change the numbers in its message.
      findings.removeIf(now -> takeOne(old, was -> was.equals(now)));
      findings.removeIf(now -> takeOne(old, was -> isSameFault(was, now)));
    }
    return new Judgement(findings);
  }

  private static boolean isSameFault(Finding was, Finding now) {
    return was.rule().equals(now.rule())
        && (was.field().equals(now.field()) || was.message().equals(now.message()));
  }

  private static boolean takeOne(List<Finding> findings, Predicate<Finding> wanted) {
    return findings.stream().filter(wanted).findFirst().map(findings::remove).orElse(false);
  }

  private List<Workload> adapt(Kind kind, Field object, String namespace) {
    return Adapters.adapt(new Submission(kind, object, namespace, cluster, settings));
  }

  private List<Finding> findings(List<Workload> workloads, List<Workload> before) {
    Set<Finding> findings = new LinkedHashSet<>();
    for (int i = 0; i < workloads.size(); i++) {
      Workload workload = workloads.get(i);
      Subject subject = new Subject(workload, predecessor(workload, i, before), cluster, settings);
      for (Rule rule : Catalogue.rules()) {
        Severity severity = severityOf(rule);
        if (severity != Severity.OFF) {
          rule.check(subject, new RuleReport(rule.id(), severity, findings));
        }
      }
    }
    return new ArrayList<>(findings);
  }

  /** Parts that have names, as a DisaggregatedSet's roles do, may change places in an update. */
  private static Optional<Workload> predecessor(
      Workload workload, int position, List<Workload> before) {
    String name = workload.body().get("name").text();
    if (!name.isEmpty()) {
      return before.stream().filter(old -> old.body().get("name").is(name)).findFirst();
    }
    return position < before.size() ? Optional.of(before.get(position)) : Optional.empty();
  }

  private Severity severityOf(Rule rule) {
    Severity severity = settings.rules().getOrDefault(rule.id(), rule.severity());
    return settings.policy().warnOnly() ? severity.atMost(Severity.WARN) : severity;
  }
}
