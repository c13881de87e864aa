package io.podmuster.rules.queue;

import io.podmuster.kueue.Holds;
import io.podmuster.model.PodSet;
import io.podmuster.model.Trait;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Accelerators;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.QueueRoutes.Gap;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.Optional;

final class QueueRequired extends Rule {
  private record Unqueued(String accelerator, Gap gap) {
    boolean isCertain() {
      return gap.certain();
    }
  }

  QueueRequired() {
    super(
        "queue.required",
        Severity.DENY,
        "Only with the setting queue.required: a workload asks for accelerators and goes through no queue.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (!subject.settings().queue().required()
        // A runtime runs nothing, and each of its workloads names its own queue.
        || workload.isRuntime()
        // Its operator may still give the pods a queue, and they are judged when they come.
        || (workload.isOnlyJudged() && !workload.definition().has(Trait.KNOWN_TEMPLATES))
        // Admission requires nothing there, so check and audit must not either.
        || subject.settings().server().leavesAlone(workload.namespace())) {
      return;
    }
    Optional<Workload> previous = subject.previous();
    // A queue may be deleted while what it admitted still runs.
    boolean queueMustExist = previous.isPresent() || !Holds.isPastAdmission(workload);
    Unqueued found = find(withPods(subject), queueMustExist).orElse(null);
    // What was outside the queues before an update stays editable.
    if (found == null
        || previous
            .map(old -> new Subject(old, Optional.empty(), subject.context()))
            .flatMap(old -> find(withPods(old), true))
            .filter(Unqueued::isCertain)
            .isPresent()) {
      return;
    }
    report
        .doubtfulUnless(found.isCertain())
        .add(
            found.gap().at(),
            "The workload asks for %s and %s. This cluster hands out accelerators only through queues."
                .formatted(found.accelerator(), found.gap().problem()),
            found.gap().fix());
  }

  /** The first pods that are certain to pass the queues by, else the first that may. */
  private static Optional<Unqueued> find(Subject subject, boolean queueMustExist) {
    QueueRoutes routes = new QueueRoutes(subject, queueMustExist);
    Optional<Unqueued> doubt = Optional.empty();
    for (PodSet set : subject.workload().podSets()) {
      Optional<Unqueued> found =
          Accelerators.of(set.template(), subject)
              .flatMap(accelerator -> routes.gapOf(set).map(gap -> new Unqueued(accelerator, gap)));
      if (found.filter(Unqueued::isCertain).isPresent()) {
        return found;
      }
      doubt = doubt.isPresent() ? doubt : found;
    }
    return doubt;
  }

  /** The other rules see no pods in the kinds that only this one judges. */
  private static Subject withPods(Subject subject) {
    Workload workload = subject.workload();
    return workload.definition().purpose() == WorkloadKind.Purpose.ONLY_FOR_QUEUES
        ? new Subject(
            workload.withPodSets(List.of(PodSet.replicatedBy(workload.object()))),
            Optional.empty(),
            subject.context())
        : subject;
  }

  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
