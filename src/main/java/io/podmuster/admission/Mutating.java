package io.podmuster.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.JsonPatch;
import io.podmuster.json.WrongTypeException;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.stamp.GangStamp;
import io.podmuster.stamp.LwsDefaults;
import io.podmuster.stamp.LwsStamp;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import io.podmuster.stamp.Refusal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/** Answers {@code /mutate}. It never blocks. */
public final class Mutating {
  private final Supplier<Settings> settings;
  private final ClusterView cluster;
  private final Map<Kind, List<Mutator>> mutators =
      Map.ofEntries(
          Map.entry(Kinds.POD, List.of(new LwsStamp(ThreadLocalRandom::current), new GangStamp())),
          Map.entry(Kinds.LEADER_WORKER_SET, List.of(new LwsDefaults())));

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
    try {
      mutators.getOrDefault(kind, List.of()).forEach(mutator -> mutator.mutate(mutation));
      return new Verdict(mutation.patch().operations(), Judgement.CLEAN);
    } catch (Refusal refusal) {
      return refuse(refusal.finding());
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

  private static Verdict refuse(Finding finding) {
    return Verdict.of(new Judgement(List.of(finding)));
  }
}
