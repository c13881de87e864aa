package io.podmuster.judge;

import io.podmuster.fit.Capacity;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kueue.Holds;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.RuleCase;
import io.podmuster.rules.RuleList;
import io.podmuster.rules.Subject;
import io.podmuster.rules.dra.DraRules;
import io.podmuster.rules.fit.FitRules;
import io.podmuster.rules.gang.GangRules;
import io.podmuster.rules.name.NameRules;
import io.podmuster.rules.namespace.NamespaceRules;
import io.podmuster.rules.offload.OffloadRules;
import io.podmuster.rules.program.ProgramRules;
import io.podmuster.rules.queue.QueueRules;
import io.podmuster.rules.template.TemplateRules;
import io.podmuster.stamp.GangStamp;
import io.podmuster.stamp.OffloadStamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every rule of a registry, in the order in which findings are reported. */
public final class Catalogue {
  /** What holds for every kind and scheduler. */
  public static final Integration GENERAL =
      Integration.of(
              new GangStamp(),
              new OffloadStamp(),
              new Integration.Gate(
                  Keys.POD_GROUP_GATE, "Podmuster lifts it once the PodGroup exists"),
              new Integration.Gate(
                  Keys.OFFLOAD_GATE, "Podmuster keeps it while the pod is offloaded"),
              new Integration.Gate(
                  Holds.ADMISSION_GATE, "Kueue lifts it once the Workload is admitted"),
              new Integration.Gate(
                  KueueKeys.PREFIX + "topology",
                  "Kueue lifts it on admission, or once the pod has its topology domain"),
              new Integration.Gate(
                  KueueKeys.PREFIX + "elastic-job",
                  "Kueue lifts it once the job's new size is admitted"),
              new Integration.Consulted(Kinds.KUEUE_WORKLOAD, false))
          .consulting(
              Kinds.NAMESPACE,
              Kinds.LIMIT_RANGE,
              Kinds.RESOURCE_QUOTA,
              Kinds.RUNTIME_CLASS,
              Kinds.PRIORITY_CLASS,
              Kinds.RESOURCE_CLAIM,
              Kinds.RESOURCE_CLAIM_TEMPLATE,
              Kinds.DEVICE_CLASS,
              Kinds.LOCAL_QUEUE,
              Kinds.CLUSTER_QUEUE,
              Kinds.COHORT,
              Kinds.RESOURCE_FLAVOR,
              Kinds.ADMISSION_CHECK,
              Kinds.TOPOLOGY,
              Kinds.WORKLOAD_PRIORITY_CLASS)
          .readingKeys(Keys.PREFIX, KueueKeys.PREFIX)
          .and(Capacity.CONSULTS)
          .and(NamespaceRules.CONSULTS);

  private final List<Rule> rules =
      Stream.of(
              TemplateRules.ALL,
              DraRules.ALL,
              NameRules.ALL,
              GangRules.ALL,
              List.<Rule>of(new DefaultGangSkipped()),
              QueueRules.ALL,
              OffloadRules.ALL,
              NamespaceRules.ALL,
              FitRules.ALL,
              ProgramRules.ALL)
          .flatMap(List::stream)
          .collect(Collectors.toCollection(ArrayList::new));

  private Catalogue(Registry registry) {
    for (RuleList list : registry.all(RuleList.class)) {
      list.rules()
          .forEach(
              rule ->
                  rules.add(
                      list.before().isEmpty() ? placeOf(rule) : indexOf(list.before()), rule));
    }
    for (RuleCase added : registry.all(RuleCase.class)) {
      int index = indexOf(added.rule());
      rules.set(index, new WithCase(rules.get(index), added));
    }
  }

  public static Catalogue of(Registry registry) {
    return registry.derive(Catalogue.class, Catalogue::new);
  }

  public List<Rule> rules() {
    return Collections.unmodifiableList(rules);
  }

  public Optional<Rule> rule(String id) {
    return rules.stream().filter(rule -> rule.id().equals(id)).findFirst();
  }

  private int indexOf(String id) {
    return rules.indexOf(
        rule(id).orElseThrow(() -> new IllegalArgumentException("there is no rule " + id)));
  }

  /** After the last rule of its family. The family of a kind comes before the rules about gangs. */
  private int placeOf(Rule rule) {
    int place = rules.size();
    for (int i = rules.size() - 1; i >= 0; i--) {
      if (rules.get(i).family().equals(rule.family())) {
        return i + 1;
      }
      place = rules.get(i).family().equals("gang") ? i : place;
    }
    return place;
  }

  private static final class WithCase extends Rule {
    private final Rule rule;
    private final RuleCase added;

    WithCase(Rule rule, RuleCase added) {
      super(rule.id(), rule.severity(), rule.summary());
      this.rule = rule;
      this.added = added;
    }

    @Override
    public void check(Subject subject, Report report) {
      rule.check(subject, report);
      added.check().accept(subject, report);
    }

    @Override
    public boolean needs(Kind kind) {
      return rule.needs(kind);
    }

    @Override
    public Effect effect() {
      return rule.effect();
    }

    @Override
    public boolean isConfirmedBy(String eventReason) {
      return rule.isConfirmedBy(eventReason);
    }
  }
}
