package io.podmuster.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.JsonPatch;
import io.podmuster.json.PatchTooLargeException;
import io.podmuster.json.WrongTypeException;
import io.podmuster.judge.Judge;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.stamp.EnsembleDefaults;
import io.podmuster.stamp.GangStamp;
import io.podmuster.stamp.LwsDefaults;
import io.podmuster.stamp.LwsStamp;
import io.podmuster.stamp.MiniClusterDefaults;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.OffloadStamp;
import io.podmuster.stamp.ProcessCountMutator;
import io.podmuster.stamp.Refusal;
import io.podmuster.stamp.VolcanoTaskStamp;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Answers {@code /mutate}. It never blocks. */
public final class Mutating {
  private final Supplier<Settings> settings;
  private final ClusterView cluster;
  private final Map<Kind, List<Mutator>> mutators =
      Map.ofEntries(
          Map.entry(
              Kinds.POD,
              List.of(
                  new LwsStamp(ThreadLocalRandom::current),
                  new GangStamp(),
                  new VolcanoTaskStamp(),
                  new OffloadStamp())),
          Map.entry(Kinds.TRAIN_JOB, List.of(new ProcessCountMutator())),
          Map.entry(Kinds.LEADER_WORKER_SET, List.of(new LwsDefaults())),
          Map.entry(Kinds.MINI_CLUSTER, List.of(new MiniClusterDefaults())),
          Map.entry(Kinds.ENSEMBLE, List.of(new EnsembleDefaults())));

  public Mutating(Supplier<Settings> settings, ClusterView cluster) {
    this.settings = settings;
    this.cluster = cluster;
  }

  /** Takes over {@code review.object()} and changes it in place. */
  public Verdict review(Review review) {
    Kind kind = review.knownKind().orElse(null);
    if (kind == null
        || !review.subResource().isEmpty()
        || !(review.isCreate() || review.isUpdate())
        || !(review.object() instanceof ObjectNode object)) {
      return Verdict.allow();
    }
    Mutation mutation =
        new Mutation(
            kind,
            review.isCreate(),
            review.namespace(),
            new JsonPatch(object),
            settings.get(),
            cluster);
    List<Mutator> steps = mutators.getOrDefault(kind, List.of());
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
      throw BadReviewException.tooLarge(String.valueOf(e.getMessage()));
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
    Judgement all =
        new Judge(mutation.settings(), mutation.cluster())
            .judge(mutation.kind(), mutation.object(), mutation.namespace());
    return new Judgement(
        all.findings().stream().filter(finding -> rules.contains(finding.rule())).toList());
  }

  private static Verdict refuse(Finding finding) {
    return Verdict.of(new Judgement(List.of(finding)));
  }
}
