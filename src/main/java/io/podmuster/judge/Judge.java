package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.Rule;
import io.podmuster.rules.TooLarge;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Runs the catalogue on an object, within one {@link Work} budget. Admission, the controller and
 * every command get their verdicts here.
 */
public final class Judge {
  private final Context context;
  private final List<Rule> rules;

  public Judge(Context context) {
    this(context, Catalogue.of(context.registry()).rules());
  }

  /** A judge that runs only some of the rules. */
  public Judge(Context context, List<Rule> rules) {
    this.context = context;
    this.rules = rules;
  }

  /** Judges a new object, or one from a file. One that is being deleted gets no finding. */
  public Judgement judge(Kind kind, Field object, String namespace) {
    if (Work.uncounted(() -> Meta.isTerminating(object))) {
      return Judgement.CLEAN;
    }
    return decide(
        Work.runningOrOn(object), object, namespace, trial -> trial.ofNew(kind, object, namespace));
  }

  /** The same for an object that came in no review, and so has not met a review's limits yet. */
  public Judgement judgeUnreviewed(Kind kind, Field object, String namespace) {
    return TooLarge.asReview(object)
        .filter(finding -> !Meta.isTerminating(object))
        .map(finding -> tooLarge(object, namespace, finding))
        .orElseGet(() -> judge(kind, object, namespace));
  }

  /** Reports only what an update introduces, so that an object older than a rule stays editable. */
  public Judgement judgeUpdate(Kind kind, Field object, Field oldObject, String namespace) {
    return decide(
        Work.runningOrOn(object, oldObject),
        object,
        namespace,
        trial -> trial.ofUpdate(kind, object, oldObject, namespace));
  }

  /** What policy makes of an object that no rule could be run on. */
  public Judgement tooLarge(Field object, String namespace, Function<Severity, Finding> finding) {
    return Work.uncounted(
        () -> {
          Policy policy = new Policy(context, namespace);
          Severity severity = policy.severityOfUnjudged();
          return severity == Severity.OFF
              ? Judgement.CLEAN
              : policy.applyExemptions(List.of(finding.apply(severity)), object);
        });
  }

  /** What policy makes of an object that has used up its budget. */
  public Judgement overBudget(Field object, String namespace) {
    return tooLarge(object, namespace, severity -> TooLarge.toJudge(severity, object));
  }

  private Judgement decide(
      Work work, Field object, String namespace, Function<Trial, Set<Finding>> question) {
    Context metered = context.with(new MeteredView(context.cluster()));
    try {
      return work.get(
          () -> {
            Policy policy = new Policy(metered, namespace);
            Trial trial = new Trial(metered, policy, rules);
            Set<Finding> findings = question.apply(trial);
            if (trial.lacksWarnings() && policy.severityOfUnjudged() != Severity.OFF) {
              findings.add(
                  TooLarge.toWarnOf(policy.severityOfUnjudged().atMost(Severity.WARN), object));
            }
            return policy.applyExemptions(findings, object);
          });
    } catch (Work.Spent e) {
      // What was found so far is left out: a later step might have softened or cancelled it.
      return overBudget(object, namespace);
    }
  }
}
