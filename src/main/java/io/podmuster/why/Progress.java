package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import io.podmuster.why.Cause.Stage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the workload's own state says: finished, running, suspended, or short of pods. */
final class Progress {
  private static final String NOTHING = "there is nothing to do";

  private Progress() {}

  /** Adds at least one cause. */
  static void explain(WorkloadState snapshot, List<Cause> causes) {
    settled(snapshot).ifPresent(causes::add);
    for (Field each : snapshot.family().lineage()) {
      // Suspending a CronJob stops later runs, not one that has been made.
      if (!snapshot.isRecurring(each)
          || (each.equals(snapshot.family().object()) && snapshot.livePods() == 0)) {
        snapshot.suspension(each).ifPresent(field -> causes.add(suspended(snapshot, each, field)));
      }
    }
    if (!snapshot.podsAreKnown()) {
      causes.add(
          new Cause(
              Stage.UNKNOWN,
              "the pods could not be read",
              "ask for the right to list pods in " + snapshot.namespace()));
    } else if (snapshot.livePods() < snapshot.expectedPods()) {
      causes.add(shortOfPods(snapshot));
    } else {
      causes.add(
          new Cause(
              Stage.UNKNOWN,
              "no pod is running and none is waiting",
              "see the status of " + Texts.title(snapshot.family().top())));
    }
  }

  private static Optional<Cause> settled(WorkloadState snapshot) {
    Field object = snapshot.family().object();
    if (Meta.isTerminating(object)) {
      List<String> finalizers =
          object.get("metadata", "finalizers").items().stream().map(Field::text).toList();
      return settled(
          Stage.ENDING,
          Texts.title(object) + " is being deleted",
          finalizers.isEmpty()
              ? NOTHING
              : "if that lasts, look at its finalizers (" + String.join(", ", finalizers) + ")");
    }
    Field phase =
        Kinds.POD.describes(object)
            ? object.get("status", "phase")
            : snapshot.registry().lifecycleOf(object).phase().apply(object);
    if (Conditions.isTrue(object, "Failed") || phase.is("Failed")) {
      String reason =
          Conditions.of(object, "Failed").get("reason").or(object.get("status", "reason")).text();
      return finished(
          snapshot,
          Texts.title(object) + " has failed" + (reason.isEmpty() ? "" : " (" + reason + ")"),
          "read the logs, and submit it again");
    }
    if (Stream.of("Complete", "Completed", "Succeeded", "JobFinished")
        .anyMatch(type -> Conditions.isTrue(object, type) || phase.is(type))) {
      return finished(snapshot, Texts.title(object) + " has completed", NOTHING);
    }
    long running = snapshot.pods(PodState.RUNNING);
    // Only its group says how many pods a gang without a workload should have.
    boolean waiting =
        snapshot.podsByState().keySet().stream().anyMatch(PodState::isWaiting)
            || (snapshot.podSets().isEmpty() && Lists.any(snapshot.groups(), Group::isShort));
    if (running > 0 && !waiting && running + succeeded(snapshot) >= snapshot.expectedPods()) {
      return settled(
          Stage.RUNNING,
          (running == 1 ? "the pod is" : "all " + running + " pods are") + " running",
          NOTHING);
    }
    if (!snapshot.podSets().isEmpty() && snapshot.expectedPods() == 0 && snapshot.livePods() == 0) {
      return settled(
          Stage.IDLE, Texts.title(object) + " asks for no pods", "scale it up to run it");
    }
    return Optional.empty();
  }

  private static Optional<Cause> settled(Stage stage, String what, String action) {
    return Optional.of(new Cause(stage, what, action));
  }

  /** A PodGroup that Podmuster did not make may outlive the run, and keep others waiting. */
  private static Optional<Cause> finished(WorkloadState snapshot, String what, String action) {
    for (Group group : snapshot.groups()) {
      Resources reserved =
          Reservation.of(group.podGroup().found().orElse(Field.ABSENT), snapshot.registry());
      if (group.active().isEmpty() && !reserved.isEmpty()) {
        return Optional.of(
            new Cause(
                Stage.FINISHED,
                CauseCode.LEFTOVER,
                "%s, and PodGroup %s still reserves %s"
                    .formatted(what, group.key().name(), Texts.amounts(reserved)),
                "delete the workload or that group"));
      }
    }
    return settled(Stage.FINISHED, what, action);
  }

  /** A Job remembers pods that have succeeded and been removed. */
  private static long succeeded(WorkloadState snapshot) {
    long counted =
        Stream.concat(
                Stream.of(snapshot.family().object()), snapshot.family().descendants().stream())
            .filter(Kinds.JOB::describes)
            .mapToLong(job -> job.get("status", "succeeded").numberOr(0))
            .sum();
    return Math.max(counted, snapshot.pods(PodState.SUCCEEDED));
  }

  private static Cause suspended(WorkloadState snapshot, Field object, Field flag) {
    boolean kueues = !snapshot.queueNames().isEmpty() && !snapshot.isRecurring(object);
    return new Cause(
        Stage.SUSPENDED,
        kueues ? CauseCode.QUEUE : CauseCode.SUSPENDED,
        Texts.title(object) + " is suspended",
        kueues ? "wait for Kueue to resume it" : "set " + flag.path() + " to false");
  }

  /** "2 of 4 pods exist". */
  static String made(WorkloadState snapshot) {
    if (snapshot.livePods() == 0) {
      return snapshot.isOfCaches() ? "no pod has joined a group" : "no pod exists";
    }
    return snapshot.livePods() < snapshot.expectedPods()
        ? "%d of %d pods exist".formatted(snapshot.livePods(), snapshot.expectedPods())
        : "the gang lacks pods";
  }

  private static Cause shortOfPods(WorkloadState snapshot) {
    String made = made(snapshot);
    Field object = snapshot.family().object();
    if (snapshot.isRecurring(object)
        && object.get("status", "active").items().isEmpty()
        && (Kinds.CRON_JOB.describes(object)
            || Lists.all(
                snapshot.family().descendants(),
                run -> snapshot.registry().lifecycleOf(run).isFinished(run)))) {
      return new Cause(
          Stage.CREATION,
          "the %s has no active Job".formatted(object.get("kind").text()),
          "wait for its schedule (" + object.get("spec", "schedule").text() + ")");
    }
    if (snapshot.pods(PodState.FAILED) > 0) {
      return new Cause(
          Stage.CREATION,
          made + ", and " + snapshot.pods(PodState.FAILED) + " failed",
          "read their logs while the controller backs off");
    }
    return snapshot.podSets().stream()
        .flatMap(set -> set.order().stream())
        .findFirst()
        .filter(order -> snapshot.livePods() > 0)
        .map(
            order ->
                new Cause(
                    Stage.CREATION, made + ", and " + order.because(), "wait for the earlier pods"))
        .orElseGet(
            () ->
                new Cause(
                    Stage.CREATION,
                    made,
                    "if that lasts, check that the "
                        + object.get("kind").text()
                        + " controller is running"));
  }
}
