package io.podmuster.rules.queue;

import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.List;

final class MissingQueue extends KueueRule {
  private static final int MOST_LISTED = 5;

  MissingQueue() {
    super(
        "queue.missing",
        "The LocalQueue, its ClusterQueue, or the Volcano or KAI queue does not exist, so the workload waits until someone creates it.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    if (queued.localQueue().isAbsent()) {
      List<String> names = fewLocalQueues(subject);
      report.add(
          queued.label(),
          "Namespace %s has no LocalQueue \"%s\", so Kueue will never admit the workload."
              .formatted(subject.workload().namespace(), queued.name()),
          NearNames.didYouMean(queued.name(), Kinds.LOCAL_QUEUE, subject)
              + (names.isEmpty()
                  ? "Name a LocalQueue of this namespace, or create this one."
                  : "Name a LocalQueue of this namespace (%s), or create this one."
                      .formatted(String.join(", ", names))));
    } else if (queued.clusterQueue().isAbsent()) {
      report.add(
          queued.label(),
          "LocalQueue %s leads to ClusterQueue \"%s\", which does not exist, so Kueue will never admit the workload."
              .formatted(queued.name(), queued.clusterQueueName()),
          "Name another queue, or ask an administrator to create the ClusterQueue.");
    }
  }

  /** The namespace's queues, if they are few enough to list. */
  private static List<String> fewLocalQueues(Subject subject) {
    return subject
        .cluster()
        .list(Kinds.LOCAL_QUEUE, subject.workload().namespace())
        .filter(queues -> queues.size() <= MOST_LISTED)
        .map(queues -> queues.stream().map(Meta::name).sorted().toList())
        .orElse(List.of());
  }
}
