package io.podmuster.admission;

import io.podmuster.json.Field;
import io.podmuster.judge.Judge;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.settings.Settings;
import java.util.function.Supplier;

/** Answers {@code /validate}. */
public final class Validating {
  private final Supplier<Settings> settings;
  private final ClusterView cached;

  public Validating(Supplier<Settings> settings, ClusterView cached) {
    this.settings = settings;
    this.cached = cached;
  }

  /** Judges from the request and the caches. It never blocks. */
  public Verdict review(Review review) {
    Kind kind = review.knownKind().orElse(null);
    if (kind == null || !review.subResource().isEmpty()) {
      return Verdict.allow();
    }
    Judge judge = new Judge(settings.get(), cached);
    Field object = Field.of(review.object());
    if (review.isUpdate()) {
      return Verdict.of(
          judge.judgeUpdate(kind, object, Field.of(review.oldObject()), review.namespace()));
    }
    return review.isCreate()
        ? Verdict.of(judge.judge(kind, object, review.namespace()))
        : Verdict.allow();
  }
}
