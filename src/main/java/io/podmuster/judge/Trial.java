package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.model.Context;
import io.podmuster.model.GangFlag;
import io.podmuster.model.Workload;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One object's run through the rules, on the budget of the thread. */
final class Trial {
  private final Context context;
  private final Policy policy;
  private final List<Rule> rules;
  private boolean lacksWarnings;

  Trial(Context context, Policy policy, List<Rule> rules) {
    this.context = context;
    this.policy = policy;
    this.rules = rules;
  }

  /** Whether a rule that cannot deny was left out or broken off, for want of budget. */
  boolean lacksWarnings() {
    return lacksWarnings;
  }

  Set<Finding> ofNew(Kind kind, Field object, String namespace) {
    return findings(adapt(kind, object, namespace), List.of());
  }

  Set<Finding> ofUpdate(Kind kind, Field object, Field oldObject, String namespace) {
    List<Workload> before = adapt(kind, oldObject, namespace);
    Set<Finding> findings = findings(adapt(kind, object, namespace), before);
    if (!findings.isEmpty()) {
      Set<Finding> old = findings(before, List.of());
      // An edit may move an old fault to another index, or change the numbers in its message.
      cancel(findings, old, finding -> finding);
      cancel(findings, old, Finding::message);
      cancel(findings, old, Finding::field);
    }
    return findings;
  }

  /**
   * Removes, one for one, each finding for which an old one of its rule, no milder, has the same
   * trait.
   */
  private static void cancel(
      Set<Finding> findings, Set<Finding> old, Function<Finding, Object> trait) {
    record Key(String rule, Object trait) {}
    Map<Key, Deque<Finding>> candidates = new HashMap<>();
    for (Finding was : old) {
      candidates
          .computeIfAbsent(new Key(was.rule(), trait.apply(was)), unused -> new ArrayDeque<>())
          .add(was);
    }
    findings.removeIf(
        now -> {
          Deque<Finding> same = candidates.get(new Key(now.rule(), trait.apply(now)));
          return same != null
              && !same.isEmpty()
              && same.element().severity().compareTo(now.severity()) >= 0
              && old.remove(same.remove());
        });
  }

  private List<Workload> adapt(Kind kind, Field object, String namespace) {
    return Lists.map(
        context.adapt(kind, object, namespace), workload -> PodsToCome.of(workload, context));
  }

  private List<Workload> adaptAgain(List<Workload> workloads) {
    return workloads.isEmpty()
        ? workloads
        : adapt(workloads.get(0).kind(), workloads.get(0).object(), workloads.get(0).namespace());
  }

  private Set<Finding> findings(List<Workload> workloads, List<Workload> before) {
    Set<Finding> findings = runRules(workloads, before);
    if (findings.isEmpty()) {
      return findings;
    }
    LabelRepeats.drop(findings, workloads.get(0).object());
    GangFlag flag =
        workloads.stream()
            .flatMap(each -> each.operatorGroups().flag().stream())
            .findFirst()
            .orElse(null);
    if (flag == null) {
      return softenUnreadRuntime(findings, workloads.get(0), before);
    }
    return FlagDoubts.soften(
        findings,
        flag,
        flags -> {
          Trial supposing =
              new Trial(
                  context.with(context.settings().withGangFlags(flags)),
                  policy,
                  Lists.filter(rules, rule -> rule.family().equals("gang")));
          return supposing.runRules(supposing.adaptAgain(workloads), supposing.adaptAgain(before));
        });
  }

  /**
   * Where a workload may run from a snapshot that cannot be read, its runtime proves nothing, and
   * only what is found without the runtime is denied.
   */
  private Set<Finding> softenUnreadRuntime(
      Set<Finding> findings, Workload job, List<Workload> before) {
    if (job.runtime().map(Workload.UsedRuntime::certain).orElse(true)) {
      return findings;
    }
    Set<Finding> proven =
        runRules(
            context.with(ClusterView.BLIND).adapt(job.kind(), job.object(), job.namespace()),
            before);
    return findings.stream()
        .map(finding -> proven.contains(finding) ? finding : finding.atMost(Severity.WARN))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  private Set<Finding> runRules(List<Workload> workloads, List<Workload> before) {
    Map<String, Workload> named = new HashMap<>();
    before.forEach(old -> named.putIfAbsent(old.body().get("name").text(), old));
    Set<Finding> findings = new LinkedHashSet<>();
    List<RuleReport> reports = new ArrayList<>(rules.size());
    for (Rule rule : rules) {
      Severity severity = policy.severityOf(rule);
      if (severity != Severity.OFF) {
        reports.add(new RuleReport(rule, severity, findings));
      }
    }
    for (int i = 0; i < workloads.size(); i++) {
      Workload workload = workloads.get(i);
      // Parts that have names, as a DisaggregatedSet's roles do, may change places in an update.
      String name = workload.body().get("name").text();
      Workload previous = name.isEmpty() && i < before.size() ? before.get(i) : named.get(name);
      Subject subject = new Subject(workload, Optional.ofNullable(previous), context);
      // Even a rule that has nothing to say of a workload costs a little.
      Work.spend(3L * reports.size());
      for (RuleReport report : reports) {
        lacksWarnings |= !report.run(subject);
      }
    }
    return findings;
  }
}
