package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.Fit;
import io.podmuster.kueue.Holds;
import io.podmuster.kueue.PlainGroup;
import io.podmuster.model.Workload;
import io.podmuster.rules.Subject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A workload's way into Kueue, followed once for all the rules. */
public final class Queued {
  private record Found(Optional<Queued> queued) {}

  private record Grouped(Optional<PlainGroup> group) {}

  private final Subject subject;
  private final Field label;
  private final Lookup localQueue;
  private final Lookup clusterQueue;
  private @Nullable Demand demand;
  private @Nullable Fit fit;

  private Queued(Subject subject) {
    this.subject = subject;
    label = Demand.queueOf(subject.workload());
    localQueue = subject.lookup(Kinds.LOCAL_QUEUE, label.text());
    clusterQueue =
        clusterQueueName().isEmpty()
            ? new Lookup.Unknown("the LocalQueue names none")
            : subject.lookup(Kinds.CLUSTER_QUEUE, clusterQueueName());
  }

  /**
   * Empty unless the workload names a queue and has yet to be admitted. The update by which Kueue
   * evicts a workload is not judged either, or a rule set to deny would keep it running.
   */
  static Optional<Queued> of(Subject subject) {
    return subject.derive(Found.class, each -> new Found(find(each))).queued();
  }

  /** Whether the rules about Kueue's queues judge the workload. */
  public static boolean isWaiting(Subject subject) {
    return of(subject).isPresent();
  }

  private static Optional<Queued> find(Subject subject) {
    Workload workload = subject.workload();
    if (workload.podSets().isEmpty()
        || Demand.queueOf(workload).text().isEmpty()
        || Holds.isPastAdmission(workload)
        || subject
            .previous()
            .filter(
                old ->
                    Holds.isPastAdmission(old)
                        && Demand.queueOf(old).text().equals(Demand.queueOf(workload).text()))
            .isPresent()) {
      return Optional.empty();
    }
    return Optional.of(new Queued(subject));
  }

  Field label() {
    return label;
  }

  String name() {
    return label.text();
  }

  Lookup localQueue() {
    return localQueue;
  }

  Lookup clusterQueue() {
    return clusterQueue;
  }

  String clusterQueueName() {
    return localQueue.found().orElse(Field.ABSENT).get("spec", "clusterQueue").text();
  }

  Optional<PlainGroup> podGroup() {
    return subject
        .derive(Grouped.class, each -> new Grouped(PlainGroup.of(each.workload(), each.cluster())))
        .group();
  }

  Demand demand() {
    if (demand == null) {
      demand = Demand.of(subject.workload(), podGroup());
    }
    return demand;
  }

  Fit fit() {
    if (fit == null) {
      fit =
          clusterQueue
              .found()
              .map(
                  queue ->
                      Fit.of(
                          demand(),
                          queue,
                          subject.cluster(),
                          subject.workload().namespace(),
                          subject.settings().queue().resources()))
              .orElseGet(() -> new Fit(List.of(), List.of(), List.of()));
    }
    return fit;
  }
}
