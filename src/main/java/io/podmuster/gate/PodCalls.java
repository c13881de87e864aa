package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.FairPool;
import io.podmuster.cluster.PatchType;
import io.podmuster.gate.Lift.Answer;
import io.podmuster.gate.Lift.Outcome;
import io.podmuster.gate.plan.Action;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.NullMarked;

/** Patches and reads held pods side by side, with a fair share of threads for each namespace. */
@NullMarked
final class PodCalls implements AutoCloseable {
  static final int PER_NAMESPACE = 16;
  private static final int THREADS = 256;
  private static final int SLOW_MILLIS = 200;

  private final Cluster cluster;
  private final FairPool threads = new FairPool("release", THREADS, PER_NAMESPACE);

  PodCalls(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * @param isLate asked when the patch's turn has come
   */
  CompletableFuture<Answer> startLift(Action.Release release, BooleanSupplier isLate) {
    return start(
        release.pod(),
        () -> isLate.getAsBoolean() ? new Answer(Outcome.LATE, null) : lift(release));
  }

  /** Answers whether the pod still has its gate. */
  CompletableFuture<Boolean> startRead(Field pod) {
    return start(pod, () -> isHeld(pod));
  }

  private <T> CompletableFuture<T> start(Field pod, Supplier<T> call) {
    return CompletableFuture.supplyAsync(call, task -> threads.execute(Meta.namespace(pod), task));
  }

  private Answer lift(Action.Release release) {
    Field pod = release.pod();
    try {
      cluster.patchIgnoringAnswer(
          Kinds.POD, Meta.namespace(pod), Meta.name(pod), PatchType.STRATEGIC, release.patch());
      return new Answer(Outcome.ACCEPTED, null);
    } catch (ApiException e) {
      return e.isGoneOrReplaced() && hasLeft(pod)
          ? new Answer(Outcome.NEEDLESS, null)
          : new Answer(Outcome.REFUSED, e);
    } catch (RuntimeException e) {
      // The roster counts the pod as released until an answer says otherwise.
      return new Answer(Outcome.REFUSED, ApiException.unsent(e));
    }
  }

  private boolean hasLeft(Field pod) {
    try {
      return !isHeld(pod);
    } catch (RuntimeException unknown) {
      return false;
    }
  }

  /** No admission webhook sees a read. */
  private boolean isHeld(Field pod) {
    return Action.Release.isStillHeld(
        pod, cluster.get(Kinds.POD, Meta.namespace(pod), Meta.name(pod)).orElse(Field.ABSENT));
  }

  static <T> void awaitAllBut(int mostLeft, List<CompletableFuture<T>> calls) {
    awaitAllBut(mostLeft, calls, () -> false);
  }

  /**
   * @param givesUp asked now and then, once the calls have proved slow
   */
  static <T> void awaitAllBut(
      int mostLeft, List<CompletableFuture<T>> calls, BooleanSupplier givesUp) {
    CountDownLatch enough = new CountDownLatch(Math.max(0, calls.size() - mostLeft));
    calls.forEach(call -> call.whenComplete((result, failure) -> enough.countDown()));
    try {
      while (!enough.await(SLOW_MILLIS, TimeUnit.MILLISECONDS)) {
        if (givesUp.getAsBoolean()) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the term of leadership has ended");
    }
  }

  static <T> T resultOf(CompletableFuture<T> call) {
    try {
      return call.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof ApiException refusal
          ? refusal
          : new IllegalStateException("a release failed", e);
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
