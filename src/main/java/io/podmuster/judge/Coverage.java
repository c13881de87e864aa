package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Work;
import io.podmuster.kube.DryRun;
import io.podmuster.kube.Kind;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.model.Workload;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Judges objects, and keeps account of the rules that had no say. For one thread. */
public final class Coverage {
  /** Stands for all rules, where an object's pods are defined in an object that is unknown. */
  public static final String EVERY_POD_RULE = "*";

  /** Objects that miss the same kinds miss the same rules, so a few of them tell enough. */
  private static final int MOST_TRACES = 4;

  private static final Report IGNORED =
      new Report() {
        @Override
        public void add(FieldPath at, String message, String fix) {}

        @Override
        public void addDoubtful(FieldPath at, String message, String fix) {}
      };

  private record Likeness(Kind kind, Set<Kind> unknown) {}

  private final @Nullable DryRun dryRun;
  private Context context;
  private UnknownKindsView view;
  private Judge judge;
  private final Map<Kind, SortedSet<String>> blind = new LinkedHashMap<>();
  private final SortedSet<String> off = new TreeSet<>();
  private final Set<String> namespaces = new HashSet<>();
  private final Map<Likeness, Integer> traces = new HashMap<>();

  public Coverage(Context context, @Nullable DryRun dryRun) {
    this.dryRun = dryRun;
    lookAt(context);
  }

  /** For the objects that follow. */
  public void lookAt(Context seen) {
    view = new UnknownKindsView(seen, dryRun);
    context = seen.with(view);
    judge = new Judge(context);
  }

  public Registry registry() {
    return context.registry();
  }

  public Judgement judge(Kind kind, Field object, String namespace) {
    if (namespaces.add(namespace)) {
      Policy policy = new Policy(context, namespace);
      Catalogue.of(registry()).rules().stream()
          .filter(rule -> policy.severityOf(rule) == Severity.OFF)
          .forEach(rule -> off.add(rule.id()));
    }
    Judgement judgement = judge.judgeUnreviewed(kind, object, namespace);
    Set<Kind> unknown = view.take();
    if (!unknown.isEmpty()
        && traces.merge(new Likeness(kind, unknown), 1, Integer::sum) <= MOST_TRACES) {
      try {
        Work.on(object).run(() -> trace(kind, object, namespace));
      } catch (Work.Spent e) {
        view.take();
        unknown.forEach(each -> note(each, EVERY_POD_RULE));
      }
    }
    return judgement;
  }

  /** For each kind of which nothing was known, the rules that asked for it. */
  public Map<Kind, SortedSet<String>> blind() {
    return Collections.unmodifiableMap(blind);
  }

  /** The rules that the settings turn off in a namespace that was judged. */
  public SortedSet<String> off() {
    return Collections.unmodifiableSortedSet(off);
  }

  /** Runs each rule on a subject of its own, since rules that share one share its lookups. */
  private void trace(Kind judged, Field object, String namespace) {
    Policy policy = new Policy(context, namespace);
    view.take();
    List<Workload> workloads = context.adapt(judged, object, namespace);
    Set<Kind> beneathAll = view.take();
    beneathAll.forEach(kind -> note(kind, EVERY_POD_RULE));
    for (Workload workload : workloads.subList(0, Math.min(workloads.size(), MOST_TRACES))) {
      for (Rule rule : Catalogue.of(registry()).rules()) {
        if (policy.severityOf(rule) != Severity.OFF) {
          rule.check(new Subject(workload, Optional.empty(), context), IGNORED);
          view.take().stream().filter(rule::needs).forEach(kind -> note(kind, rule.id()));
        }
      }
    }
  }

  private void note(Kind kind, String rule) {
    blind.computeIfAbsent(kind, unused -> new TreeSet<>()).add(rule);
  }
}
