package io.podmuster.rules.queue;

import io.podmuster.kube.Kind;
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
        "The LocalQueue, its ClusterQueue or the Volcano queue does not exist, so the workload waits until someone creates it.");
  }

  @Override
  void checkKueue(Subject subject, Queued queued, Report report) {
    if (queued.localQueue().isAbsent()) {
      List<String> names = names(subject, Kinds.LOCAL_QUEUE);
      report.add(
          queued.label(),
          "Namespace %s has no LocalQueue \"%s\", so Kueue will never admit the workload."
              .formatted(subject.workload().namespace(), queued.name()),
          NearNames.didYouMean(queued.name(), names)
              + (names.isEmpty() || names.size() > MOST_LISTED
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

  @Override
  void checkVolcano(Subject subject, Report report) {
    for (VolcanoUses.Use use : VolcanoUses.of(subject)) {
      if (use.isMissing()) {
        report.add(
            use.at(),
            "There is no Volcano queue \"%s\", so Volcano will refuse or ignore the PodGroup and no pod will start."
                .formatted(use.name()),
            NearNames.didYouMean(use.name(), names(subject, Kinds.VOLCANO_QUEUE))
                + "Name a queue that exists, or ask an administrator to create this one.");
      }
    }
  }

  private static List<String> names(Subject subject, Kind kind) {
    return subject.cluster().list(kind, subject.workload().namespace()).orElse(List.of()).stream()
        .map(Meta::name)
        .sorted()
        .toList();
  }
}
