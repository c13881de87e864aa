package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kueue.Flavors;
import io.podmuster.kueue.QuotaTree;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.ArrayList;
import java.util.List;

final class InactiveQueue extends KueueRule {
  InactiveQueue() {
    super(
        "queue.inactive",
        "The ClusterQueue names a flavor, topology or admission check that is missing or inactive, or its cohorts form a cycle, so it admits nothing at all. The same holds for a Volcano or KAI queue that has children.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    queued
        .clusterQueue()
        .found()
        .ifPresent(
            queue -> {
              List<String> causes = causes(queue, subject.cluster());
              if (!causes.isEmpty()) {
                report.add(
                    queued.label(),
                    "ClusterQueue %s admits nothing, because %s."
                        .formatted(queued.clusterQueueName(), String.join(", and ", causes)),
                    "Ask an administrator to repair the ClusterQueue, or name another queue.");
              }
            });
  }

  private static List<String> causes(Field queue, ClusterView cluster) {
    List<String> causes = new ArrayList<>();
    new Flavors(queue, cluster)
        .missing()
        .forEach(missing -> causes.add(missing + " does not exist"));
    for (String name : admissionChecks(queue.get("spec"))) {
      Lookup check = cluster.get(Kinds.ADMISSION_CHECK, "", name);
      if (check.isAbsent()) {
        causes.add("AdmissionCheck " + name + " does not exist");
      } else if (check.found().filter(InactiveQueue::isInactiveCheck).isPresent()) {
        causes.add("no controller has made AdmissionCheck " + name + " active");
      }
    }
    QuotaTree tree = new QuotaTree(queue, cluster);
    if (tree.hasCycle()) {
      causes.add("its cohorts form a cycle (" + String.join(" > ", tree.cohorts()) + ")");
    }
    Field active = Conditions.of(queue, "Active");
    if (causes.isEmpty()
        && active.get("status").is("False")
        && !active.get("reason").is("Stopped")
        && !StoppedQueue.isStopped(queue)) {
      causes.add("Kueue reports it inactive (" + active.get("reason").text() + ")");
    }
    return causes;
  }

  /** A check from a file has no status, which says nothing. */
  private static boolean isInactiveCheck(Field check) {
    Field status = Conditions.of(check, "Active").get("status");
    return status.isPresent() ? !status.is("True") : Meta.isStored(check);
  }

  private static List<String> admissionChecks(Field spec) {
    return Lists.concat(
        Lists.map(spec.get("admissionChecks").items(), Field::text),
        Lists.map(
            spec.get("admissionChecksStrategy", "admissionChecks").items(),
            check -> check.get("name").text()));
  }
}
