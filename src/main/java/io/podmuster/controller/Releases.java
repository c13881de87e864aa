package io.podmuster.controller;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Events;
import io.podmuster.cluster.PatchType;
import io.podmuster.cluster.Threads;
import io.podmuster.gate.Action;
import io.podmuster.gate.Decider;
import io.podmuster.gate.Reason;
import io.podmuster.gate.Roster;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Lifts gates, one write a pod, a bounded number at a time over all groups. */
final class Releases implements AutoCloseable {
  private static final int WRITERS = 16;

  private final Cluster cluster;
  private final Events events;
  private final GateMetrics metrics;
  private final ExecutorService writers =
      Executors.newFixedThreadPool(WRITERS, Threads.named("release"));

  Releases(Cluster cluster, Events events, GateMetrics metrics) {
    this.cluster = cluster;
    this.events = events;
    this.metrics = metrics;
  }

  /**
   * Waits for the whole batch, so that no write rests on an old decision. Returns whether it was
   * full, in which case more pods may be waiting.
   *
   * @throws ApiException if a pod is still held
   */
  boolean perform(List<Action.Release> batch, Roster roster) {
    List<Callable<Optional<ApiException>>> tasks = new ArrayList<>();
    batch.forEach(release -> tasks.add(() -> lift(release)));
    List<ApiException> failures = new ArrayList<>();
    try {
      List<Future<Optional<ApiException>>> outcomes = writers.invokeAll(tasks);
      for (int i = 0; i < batch.size(); i++) {
        String name = Meta.name(batch.get(i).pod());
        Optional<ApiException> failure = outcomes.get(i).get();
        failure.ifPresent(failures::add);
        if (failure.isPresent()) {
          roster.postpone(name);
        } else {
          roster.released(batch.get(i));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException e) {
      throw new IllegalStateException("a release failed", e.getCause());
    }
    if (failures.size() == batch.size()) {
      throw failures.get(0);
    }
    return batch.size() == Decider.BATCH || !failures.isEmpty();
  }

  private Optional<ApiException> lift(Action.Release release) {
    Field pod = release.pod();
    try {
      cluster.patchIgnoringAnswer(
          Kinds.POD, Meta.namespace(pod), Meta.name(pod), PatchType.STRATEGIC, release.patch());
      metrics.released(pod);
      return Optional.empty();
    } catch (ApiException e) {
      if (e.isGoneOrReplaced()) {
        return Optional.empty();
      }
      metrics.releaseFailed();
      if (e.code() != 0 && e.code() != 429 && !e.isConflict()) {
        events.record(
            pod,
            Events.Type.WARNING,
            Reason.RELEASE_REFUSED.toString(),
            "Could not lift the gate %s, and will try again: %s"
                .formatted(Keys.POD_GROUP_GATE, e.getMessage()));
      }
      return Optional.of(e);
    }
  }

  @Override
  public void close() {
    writers.shutdownNow();
  }
}
