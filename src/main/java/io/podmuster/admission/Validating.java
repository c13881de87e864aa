package io.podmuster.admission;

import static java.util.concurrent.CompletableFuture.completedStage;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.judge.Judge;
import io.podmuster.judge.Owners;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.TooLarge;
import io.podmuster.rules.offload.OffloadGuard;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
import io.podmuster.workload.Adapters;
import io.podmuster.workload.Submission;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers {@code /validate}. */
public final class Validating {
  /** Half of the shortest webhook timeout in use, so that the fallback still arrives in time. */
  private static final long FRESH_READ_MILLIS = 1500;

  private static final CompletionStage<Verdict> ALLOWED = completedStage(Verdict.allow());

  private final Supplier<Settings> settings;
  private final ClusterView cached;
  private final Supplier<ClusterView> live;
  private final Executor workers;

  /**
   * @param live gives a view that asks the API server; it is used for one review, on a worker
   */
  public Validating(
      Supplier<Settings> settings,
      ClusterView cached,
      Supplier<ClusterView> live,
      Executor workers) {
    this.settings = settings;
    this.cached = cached;
    this.live = live;
    this.workers = workers;
  }

  /** For a view that never blocks and is never stale. */
  public Validating(Supplier<Settings> settings, ClusterView cluster) {
    this(settings, cluster, () -> cluster, Runnable::run);
  }

  /**
   * Never blocks. The answer is complete on return, unless it hangs on a training runtime, or on
   * the parent of a Scale, of which the cache may hold a stale copy or none.
   */
  public CompletionStage<Verdict> review(Review review) {
    if (review.subResource().equals("scale") && review.isUpdate()) {
      return Scaling.parentKind(review).map(kind -> scale(kind, review)).orElse(ALLOWED);
    }
    Field object = Field.of(review.object());
    try {
      return Work.runningOrOn(object, Field.of(review.oldObject())).get(() -> judgeObject(review));
    } catch (Work.Spent e) {
      return answer(new Judge(settings.get(), cached).overBudget(object, review.namespace()));
    }
  }

  /** For a review of which there is only an outline. */
  public Verdict review(Review review, Excess excess) {
    Field object = Field.of(review.object());
    Kind kind = judgedKind(review).orElse(null);
    if (kind == null) {
      return Verdict.allow();
    }
    if (excess.isOutlined()) {
      List<Finding> tampering = tampering(review);
      if (!tampering.isEmpty()
          || (review.isUpdate() && Updates.isHarmless(object, Field.of(review.oldObject())))) {
        return Verdict.of(new Judgement(tampering));
      }
    }
    // Its owner was judged, and only a resize would be judged again.
    boolean isChild =
        Owners.isChildOfJudged(object) && settings.get().policy().trusts(review.user());
    return Verdict.of(
        new Judge(settings.get(), cached)
            .tooLarge(
                object,
                review.namespace(),
                severity ->
                    TooLarge.toJudge(
                        isChild ? severity.atMost(Severity.WARN) : severity,
                        excess.at(),
                        excess.limit())));
  }

  private CompletionStage<Verdict> judgeObject(Review review) {
    List<Finding> tampering = Work.uncounted(() -> tampering(review));
    if (!tampering.isEmpty()) {
      return answer(new Judgement(tampering));
    }
    Kind kind = judgedKind(review).orElse(null);
    if (kind == null || !needsJudging(kind, review)) {
      return ALLOWED;
    }
    return kind.equals(Kinds.TRAIN_JOB) ? trainJob(review) : answer(judge(kind, review, cached));
  }

  private Optional<Kind> judgedKind(Review review) {
    return review.subResource().isEmpty() && (review.isCreate() || review.isUpdate())
        ? review.knownKind().filter(kind -> Adapters.judges(kind, settings.get()))
        : Optional.empty();
  }

  private List<Finding> tampering(Review review) {
    return review.isUpdate() && Mutating.isPod(review)
        ? OffloadGuard.check(
            Field.of(review.object()), Field.of(review.oldObject()), review.user(), settings.get())
        : List.of();
  }

  private boolean needsJudging(Kind kind, Review review) {
    Field object = Field.of(review.object());
    if (!review.isUpdate()) {
      return !isWrittenByItsOwner(kind, object, review);
    }
    Field old = Field.of(review.oldObject());
    return !Work.uncounted(() -> Updates.isHarmless(object, old))
        && (!isWrittenByItsOwner(kind, object, review)
            || Updates.resizes(
                new Submission(kind, object, review.namespace(), cached, settings.get()),
                new Submission(kind, old, review.namespace(), cached, settings.get())));
  }

  /** Anyone can write an owner reference, so it counts only from a controller's own account. */
  private boolean isWrittenByItsOwner(Kind kind, Field object, Review review) {
    Settings now = settings.get();
    return Owners.isChildOfJudged(object)
        && (now.policy().trusts(review.user())
            || (now.policy().trustsAsKubeRay(review.user())
                && RayChildren.isCoveredByOwner(
                    new Submission(kind, object, review.namespace(), cached, now))));
  }

  private Judgement judge(Kind kind, Review review, ClusterView view) {
    Judge judge = new Judge(settings.get(), view);
    Field object = Field.of(review.object());
    return review.isUpdate()
        ? judge.judgeUpdate(kind, object, Field.of(review.oldObject()), review.namespace())
        : judge.judge(kind, object, review.namespace());
  }

  private CompletionStage<Verdict> trainJob(Review review) {
    Judgement judgement = judge(Kinds.TRAIN_JOB, review, cached);
    if (TooLarge.isIn(judgement)
        || isCacheEnough(Work.uncounted(() -> runtime(review, cached)), judgement, review)) {
      return answer(judgement);
    }
    Work work = Work.runningOrOn();
    return afresh(
        fresh ->
            Work.uncounted(() -> runtime(review, fresh)) instanceof Lookup.Unknown
                ? Optional.empty()
                : Optional.of(
                    work.get(
                        () -> judge(Kinds.TRAIN_JOB, review, new RuntimesFrom(fresh, cached)))),
        () ->
            softened(
                judgement,
                judge(Kinds.TRAIN_JOB, review, new RuntimesFrom(ClusterView.BLIND, cached))));
  }

  /**
   * A runtime that was applied in the same file may not have reached the cache yet, and the
   * snapshot that an existing TrainJob runs from is never cached. Without a cache there is no
   * cluster to ask.
   */
  private static boolean isCacheEnough(Lookup runtime, Judgement judgement, Review review) {
    return runtime instanceof Lookup.Unknown
        || (review.isCreate() && !runtime.isAbsent() && !judgement.denies());
  }

  private CompletionStage<Verdict> scale(Kind kind, Review review) {
    if (Scaling.size(review.object()) == Scaling.size(review.oldObject())) {
      return ALLOWED;
    }
    Function<Field, Judgement> judge =
        parent ->
            new Judge(settings.get(), cached)
                .judgeUpdate(
                    kind,
                    Scaling.resized(kind, parent, review.object()),
                    Scaling.resized(kind, parent, review.oldObject()),
                    review.namespace());
    Optional<Field> parent = cached.get(kind, review.namespace(), review.name()).found();
    Judgement judgement = parent.map(judge).orElse(Judgement.CLEAN);
    // A Scale carries the resource version of its parent.
    String current = Meta.resourceVersion(Field.of(review.oldObject()));
    if (parent.isPresent()
        && (!judgement.denies()
            || TooLarge.isIn(judgement)
            || Meta.resourceVersion(parent.get()).equals(current))) {
      return answer(judgement);
    }
    return afresh(
        fresh -> fresh.get(kind, review.namespace(), review.name()).found().map(judge),
        () -> softened(judgement, Judgement.CLEAN));
  }

  /**
   * Judges on a worker with the API server's word, and falls back where that is not to be had in
   * time.
   */
  private CompletionStage<Verdict> afresh(
      Function<ClusterView, Optional<Judgement>> attempt, Supplier<Judgement> fallback) {

    try {
      return CompletableFuture.supplyAsync(() -> attempt.apply(live.get()), workers)
          .completeOnTimeout(Optional.empty(), FRESH_READ_MILLIS, TimeUnit.MILLISECONDS)
          .thenApply(judgement -> Verdict.of(judgement.orElseGet(fallback)));
    } catch (RejectedExecutionException busy) {
      return answer(fallback.get());
    }
  }

  /** Turns into warnings the denials that the request alone does not prove. */
  private static Judgement softened(Judgement judgement, Judgement proven) {
    if (TooLarge.isIn(proven)) {
      return proven;
    }
    Set<Finding> certain = new HashSet<>(proven.findings());
    return new Judgement(
        judgement.findings().stream()
            .map(finding -> certain.contains(finding) ? finding : finding.atMost(Severity.WARN))
            .toList(),
        judgement.exemptions());
  }

  private static Lookup runtime(Review review, ClusterView view) {
    Field trainJob = Field.of(review.object());
    return TrainingRuntime.kindFor(trainJob)
        .map(
            kind ->
                view.get(
                    kind, review.namespace(), trainJob.get("spec", "runtimeRef", "name").text()))
        .orElseGet(() -> new Lookup.Unknown("the runtime is of no kind of Trainer's"));
  }

  private static CompletionStage<Verdict> answer(Judgement judgement) {
    return completedStage(Verdict.of(judgement));
  }
}
