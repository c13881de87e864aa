package io.podmuster.admission;

import static java.util.concurrent.CompletableFuture.completedStage;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.judge.Judge;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.Registry;
import io.podmuster.model.RuntimeUse;
import io.podmuster.model.Submission;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Finding;
import io.podmuster.rules.Judgement;
import io.podmuster.rules.TooLarge;
import io.podmuster.rules.offload.OffloadGuard;
import io.podmuster.settings.Settings;
import io.podmuster.settings.Severity;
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

  private static final System.Logger LOG = System.getLogger(Validating.class.getName());

  private final Registry registry;
  private final Supplier<Settings> settings;
  private final ClusterView cached;
  private final Supplier<ClusterView> live;
  private final Executor workers;

  /**
   * @param live gives a view that asks the API server; it is used for one review, on a worker
   */
  public Validating(
      Registry registry,
      Supplier<Settings> settings,
      ClusterView cached,
      Supplier<ClusterView> live,
      Executor workers) {
    this.registry = registry;
    this.settings = settings;
    this.cached = cached;
    this.live = live;
    this.workers = workers;
  }

  /** For a view that never blocks and is never stale. */
  public Validating(Registry registry, Supplier<Settings> settings, ClusterView cluster) {
    this(registry, settings, cluster, () -> cluster, Runnable::run);
  }

  /**
   * Never blocks. The answer is complete on return, unless it hangs on a training runtime, or on
   * the parent of a Scale, of which the cache may hold a stale copy or none.
   */
  public CompletionStage<Verdict> review(Review review) {
    if (review.subResource().equals("scale") && review.isUpdate()) {
      return Scaling.parentKind(review, registry).map(kind -> scale(kind, review)).orElse(ALLOWED);
    }
    Field object = Field.of(review.object());
    try {
      return Work.runningOrOn(object, Field.of(review.oldObject())).get(() -> judgeObject(review));
    } catch (Work.Spent e) {
      return answer(new Judge(context(cached)).overBudget(object, review.namespace()));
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
    boolean isChild = isSpokenFor(object) && settings.get().policy().trusts(review.user());
    return Verdict.of(
        new Judge(context(cached))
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
    if (kind == null) {
      return skip(review, ReviewSkip.NOT_JUDGED);
    }
    return reasonToSkip(kind, review)
        .map(reason -> skip(review, reason))
        .orElseGet(
            () ->
                registry
                    .definitionOf(kind)
                    .runtimeUse()
                    .map(use -> judgeWithRuntime(kind, use, review))
                    .orElseGet(() -> answer(judge(kind, review, cached))));
  }

  private static CompletionStage<Verdict> skip(Review review, ReviewSkip reason) {
    LOG.log(
        System.Logger.Level.DEBUG,
        () ->
            "%s %s/%s is not judged: %s"
                .formatted(review.kind(), review.namespace(), review.name(), reason));
    return ALLOWED;
  }

  private Context context(ClusterView view) {
    return new Context(registry, settings.get(), view);
  }

  private Optional<Kind> judgedKind(Review review) {
    return review.subResource().isEmpty() && (review.isCreate() || review.isUpdate())
        ? review.knownKind(registry).filter(kind -> registry.isJudged(kind, settings.get()))
        : Optional.empty();
  }

  private List<Finding> tampering(Review review) {
    return review.isUpdate() && Mutating.isPod(review)
        ? OffloadGuard.check(
            Field.of(review.object()), Field.of(review.oldObject()), review.user(), settings.get())
        : List.of();
  }

  private Optional<ReviewSkip> reasonToSkip(Kind kind, Review review) {
    Field object = Field.of(review.object());
    Field old = Field.of(review.oldObject());
    if (review.isUpdate() && Work.uncounted(() -> Updates.isHarmless(object, old))) {
      return Optional.of(ReviewSkip.HARMLESS_UPDATE);
    }
    Context context = context(cached);
    boolean spokenFor =
        isWrittenByItsOwner(
                new Submission(registry.definitionOf(kind), object, review.namespace(), context),
                review.user())
            && !(review.isUpdate()
                && Updates.resizes(
                    context.adapt(kind, object, review.namespace()),
                    context.adapt(kind, old, review.namespace())));
    return spokenFor ? Optional.of(ReviewSkip.WRITTEN_BY_OWNER) : Optional.empty();
  }

  /** Anyone can write an owner reference, so it counts only from a controller's own account. */
  private boolean isWrittenByItsOwner(Submission child, String user) {
    return isSpokenFor(child.object())
        && (child.settings().policy().trusts(user)
            || registry
                .definitionFor(Meta.controller(child.object()))
                .filter(owner -> owner.isOperator(user, child))
                .isPresent());
  }

  /** The operator of a kind that is only judged completes its children, so they are judged too. */
  private boolean isSpokenFor(Field child) {
    return registry.isChildOfJudged(child)
        && registry
            .definitionFor(Meta.controller(child))
            .filter(WorkloadKind::isOnlyJudged)
            .isEmpty();
  }

  private Judgement judge(Kind kind, Review review, ClusterView view) {
    Judge judge = new Judge(context(view));
    Field object = Field.of(review.object());
    return review.isUpdate()
        ? judge.judgeUpdate(kind, object, Field.of(review.oldObject()), review.namespace())
        : judge.judge(kind, object, review.namespace());
  }

  private CompletionStage<Verdict> judgeWithRuntime(Kind kind, RuntimeUse use, Review review) {
    Judgement judgement = judge(kind, review, cached);
    if (TooLarge.isIn(judgement)
        || isCacheEnough(Work.uncounted(() -> runtime(use, review, cached)), judgement, review)) {
      return answer(judgement);
    }
    Work work = Work.runningOrOn();
    return afresh(
        fresh ->
            Work.uncounted(() -> runtime(use, review, fresh)) instanceof Lookup.Unknown
                ? Optional.empty()
                : Optional.of(
                    work.get(() -> judge(kind, review, new RuntimesFrom(use, fresh, cached)))),
        () ->
            softened(
                judgement, judge(kind, review, new RuntimesFrom(use, ClusterView.BLIND, cached))));
  }

  /**
   * A runtime that was applied in the same file may not have reached the cache yet, and the
   * snapshot that an existing workload runs from is never cached. Without a cache there is no
   * cluster to ask.
   */
  private static boolean isCacheEnough(Lookup runtime, Judgement judgement, Review review) {
    return runtime instanceof Lookup.Unknown
        || (review.isCreate() && !runtime.isAbsent() && !judgement.denies());
  }

  private CompletionStage<Verdict> scale(WorkloadKind kind, Review review) {
    if (Scaling.size(review.object()) == Scaling.size(review.oldObject())) {
      return ALLOWED;
    }
    Function<Field, Judgement> judge =
        parent ->
            new Judge(context(cached))
                .judgeUpdate(
                    kind.api(),
                    Scaling.resized(kind, parent, review.object()),
                    Scaling.resized(kind, parent, review.oldObject()),
                    review.namespace());
    Optional<Field> parent = cached.get(kind.api(), review.namespace(), review.name()).found();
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
        fresh -> fresh.get(kind.api(), review.namespace(), review.name()).found().map(judge),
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

  private static Lookup runtime(RuntimeUse use, Review review, ClusterView view) {
    return use.lookUp().find(Field.of(review.object()), review.namespace(), view);
  }

  private static CompletionStage<Verdict> answer(Judgement judgement) {
    return completedStage(Verdict.of(judgement));
  }
}
