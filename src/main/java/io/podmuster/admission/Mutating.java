package io.podmuster.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.JsonPatch;
import io.podmuster.json.PatchTooLargeException;
import io.podmuster.json.Work;
import io.podmuster.json.WrongTypeException;
import io.podmuster.judge.Catalogue;
import io.podmuster.judge.Judge;
import io.podmuster.judge.MeteredView;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.Context;
import io.podmuster.model.Integration;
import io.podmuster.model.Registry;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.TooLarge;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.Refusal;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers {@code /mutate}. It never blocks. */
public final class Mutating {
  private final Registry registry;
  private final Supplier<Settings> settings;
  private final ClusterView cluster;
  private final Map<Kind, List<Mutator>> mutators;

  public Mutating(Registry registry, Supplier<Settings> settings, ClusterView cluster) {
    this.registry = registry;
    this.settings = settings;
    this.cluster = cluster;
    this.mutators =
        Stream.concat(
                registry.all(Mutator.class).stream(),
                registry.all(WorkloadKind.class).stream()
                    .filter(kind -> kind.defaultLevel().isPresent())
                    .map(kind -> new DefaultGangStamp(kind.api())))
            .sorted(Comparator.comparing(step -> !step.precedesGroup()))
            .collect(Collectors.groupingBy(Mutator::kind));
  }

  /** Takes over {@code review.object()} and changes it in place. */
  public Verdict review(Review review) {
    Field object = Field.of(review.object());
    try {
      return Work.runningOrOn(object).measured().get(() -> mutate(review));
    } catch (Work.Spent e) {
      return tooLarge(review, TooLarge.widest(object).path(), TooLarge.OVER_BUDGET);
    }
  }

  /** The same; empty, with the object half changed, if it takes more than so many steps. */
  public Optional<Verdict> reviewWithin(long steps, Review review) {
    try {
      return Optional.of(Work.ofAtMost(steps).get(() -> mutate(review)));
    } catch (Work.Spent e) {
      return Optional.empty();
    }
  }

  /** For a review of which there is only an outline. */
  public Verdict review(Review review, Excess excess) {
    Field object = Field.of(review.object());
    boolean needsNoStamp =
        isPod(review)
            && excess.isOutlined()
            && object.get("metadata", "labels").node().size() < Outline.MOST_LABELS
            && Lists.all(stampedLabels(), key -> object.label(key).isAbsent());
    // An update is left to validation, which knows the ones that must pass.
    return !review.isCreate() || stepsFor(review).isEmpty() || needsNoStamp
        ? Verdict.allow()
        : tooLarge(review, excess.at(), excess.limit());
  }

  /** The labels of which a pod must have one to be stamped. */
  private List<String> stampedLabels() {
    return Lists.concat(
        List.of(Keys.GANG, Keys.OFFLOAD),
        Lists.map(registry.all(Integration.StampedLabel.class), Integration.StampedLabel::key));
  }

  public static boolean isPod(Review review) {
    return review.kind().equals(Kinds.POD.name())
        && review.apiVersion().equals(Kinds.POD.apiVersion());
  }

  private List<Mutator> stepsFor(Review review) {
    return review.subResource().isEmpty() && (review.isCreate() || review.isUpdate())
        ? review.knownKind(registry).map(mutators::get).orElse(List.of())
        : List.of();
  }

  private Verdict tooLarge(Review review, FieldPath at, String limit) {
    Field object = Field.of(review.object());
    if (isPod(review)) {
      return refuse(TooLarge.toStamp(at, limit));
    }
    return Verdict.of(
        new Judge(new Context(registry, settings.get(), cluster))
            .tooLarge(
                object, review.namespace(), severity -> TooLarge.toJudge(severity, at, limit)));
  }

  private Verdict mutate(Review review) {
    List<Mutator> steps = stepsFor(review);
    if (steps.isEmpty() || !(review.object() instanceof ObjectNode object)) {
      return Verdict.allow();
    }
    Mutation mutation =
        new Mutation(
            review.knownKind(registry).orElseThrow(),
            review.isCreate(),
            Field.of(review.oldObject()),
            review.namespace(),
            new JsonPatch(object),
            new Context(registry, settings.get(), new MeteredView(cluster)));
    Judgement hidden = findingsHiddenBy(steps, mutation);
    if (hidden.denies()) {
      return Verdict.of(hidden);
    }
    try {
      steps.forEach(step -> step.mutate(mutation));
      return new Verdict(mutation.patch().operations(), hidden);
    } catch (Refusal refusal) {
      return refuse(refusal.finding());

    } catch (PatchTooLargeException e) {
      return tooLarge(
          review, TooLarge.widest(Field.of(object)).path(), String.valueOf(e.getMessage()));
    } catch (WrongTypeException e) {
      return refuse(
          new Finding(
              "template.wrong-type",
              Severity.DENY,
              e.field(),
              "The value " + e.getMessage() + ".",
              "Correct the value's type."));
    }
  }

  private static Judgement findingsHiddenBy(List<Mutator> steps, Mutation mutation) {
    Set<String> rules = new HashSet<>();
    steps.forEach(step -> rules.addAll(step.hides()));
    if (rules.isEmpty() || !mutation.isCreate()) {
      return Judgement.CLEAN;
    }
    return new Judge(
            mutation.context(),
            Lists.filter(
                Catalogue.of(mutation.registry()).rules(), rule -> rules.contains(rule.id())))
        .judge(mutation.kind(), mutation.object(), mutation.namespace());
  }

  private static Verdict refuse(Finding finding) {
    return Verdict.of(new Judgement(List.of(finding)));
  }
}
