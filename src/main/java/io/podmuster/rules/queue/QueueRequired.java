package io.podmuster.rules.queue;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Demand;
import io.podmuster.rules.Accelerators;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Provider;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.stream.Stream;

final class QueueRequired extends Rule {
  private static final String KAI_QUEUE = "kai.scheduler/queue";
  private static final String YUNIKORN_QUEUE = "yunikorn.apache.org/queue";

  QueueRequired() {
    super(
        "queue.required",
        Severity.DENY,
        "Only with the setting queue.required: a workload asks for accelerators and names no queue.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Field label = Demand.queueOf(workload);
    // Kueue gives an unlabelled workload the namespace's queue "default".
    if (!subject.settings().queue().required()
        // A runtime runs nothing, and each TrainJob names its own queue.
        || TrainingRuntime.isRuntime(workload.kind())
        || !label.text().isEmpty()
        || subject.lookup(Kinds.LOCAL_QUEUE, "default").found().isPresent()) {
      return;
    }
    workload.podSets().stream()
        .filter(set -> !isQueuedElsewhere(subject, set))
        .flatMap(set -> Accelerators.of(set.template(), subject).stream())
        .findFirst()
        .ifPresent(
            accelerator ->
                report.add(
                    label,
                    "The workload asks for %s and names no queue. This cluster hands out accelerators only through queues."
                        .formatted(accelerator),
                    "Set the label %s to a LocalQueue of namespace %s, or name a queue of the pods' scheduler."
                        .formatted(KueueKeys.QUEUE_NAME, workload.namespace())));
  }

  /** A scheduler's own queue counts only for pods that go to that scheduler. */
  private static boolean isQueuedElsewhere(Subject subject, PodSet set) {
    Field template = set.template();
    String scheduler = Pods.scheduler(template);
    if (template.label(Keys.OFFLOAD).isPresent()) {
      return true;
    }
    if (VolcanoUses.isOnVolcano(subject, set)
        && GroupLink.field(Provider.VOLCANO, template).isPresent()) {
      return true;
    }
    return VolcanoUses.namesQueue(subject, set)
        || (!scheduler.equals(Pods.DEFAULT_SCHEDULER)
            && !VolcanoUses.isOnVolcano(subject, set)
            && Stream.of(
                    template.label(KAI_QUEUE),
                    subject.workload().object().label(KAI_QUEUE),
                    template.label(YUNIKORN_QUEUE),
                    template.annotation(YUNIKORN_QUEUE))
                .anyMatch(queue -> !queue.text().isEmpty()));
  }
}
