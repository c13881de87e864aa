package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Selectors;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.HashMap;
import java.util.Map;

final class NamespaceNotSelected extends KueueRule {
  NamespaceNotSelected() {
    super(
        "queue.namespace-not-selected",
        "The ClusterQueue's namespaceSelector leaves out the workload's namespace, so the workload is never admitted.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    Field queue = queued.clusterQueue().found().orElse(null);
    if (queue == null) {
      return;
    }
    Field selector = queue.get("spec", "namespaceSelector");
    String namespace = subject.workload().namespace();
    if (selector.isAbsent()) {
      report.add(
          queued.label(),
          "ClusterQueue %s has no namespaceSelector, which selects no namespace, so Kueue will never admit the workload."
              .formatted(queued.clusterQueueName()),
          "Ask an administrator to set its spec.namespaceSelector; {} selects every namespace.");
    } else if (subject
        .lookup(Kinds.NAMESPACE, namespace)
        .found()
        .filter(found -> !Selectors.matches(selector, labels(found)))
        .isPresent()) {
      report.add(
          queued.label(),
          "ClusterQueue %s does not select namespace %s, so Kueue will never admit the workload."
              .formatted(queued.clusterQueueName(), namespace),
          "Name another queue, or ask an administrator to make its spec.namespaceSelector match this namespace's labels.");
    }
  }

  /** The API server adds the name label, which a namespace from a file lacks. */
  private static Map<String, String> labels(Field namespace) {
    Map<String, String> labels = new HashMap<>(Meta.labels(namespace));
    labels.put("kubernetes.io/metadata.name", Meta.name(namespace));
    return labels;
  }
}
