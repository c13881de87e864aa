package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.offload.plan.RemoteJob.State;
import io.podmuster.rules.Finding;
import io.podmuster.rules.offload.OffloadRules;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Decides what to do next for one group. It is a pure function of the snapshot. */
public final class OffloadPlanner {
  /** A record is a ConfigMap, which holds 1 MiB. */
  private static final int MOST_RECORD_BYTES = 1_000_000;

  /** The API server keeps an Event for an hour. */
  private static final Duration REMINDER = Duration.ofMinutes(30);

  private OffloadPlanner() {}

  /** When time alone may next change the plan. A time that has passed means: look now and then. */
  public static Optional<Instant> deadline(OffloadSnapshot snapshot) {
    List<Instant> times = new ArrayList<>();
    snapshot.jobs().forEach(job -> new JobPlan(job, snapshot).deadline().ifPresent(times::add));
    List<Field> free = OffloadSnapshot.freePods(snapshot.jobs(), snapshot.pods().values());
    if (!free.isEmpty()) {
      times.add(snapshot.now().plus(REMINDER));
      Optional.of(endOfPatience(free, snapshot))
          .filter(snapshot.now()::isBefore)
          .ifPresent(times::add);
    }
    return times.stream().min(Comparator.naturalOrder());
  }

  /**
   * The next step of each job of the group, and of the pods that have none. The steps are
   * independent.
   */
  public static List<OffloadAction> decide(OffloadSnapshot snapshot) {
    List<OffloadAction> actions = new ArrayList<>();
    snapshot.jobs().forEach(job -> new JobPlan(job, snapshot).next().ifPresent(actions::add));
    List<RemoteJob> unrecorded = unrecorded(snapshot);
    unrecorded.forEach(job -> actions.add(new OffloadAction.Save(job)));
    List<Field> free = OffloadSnapshot.freePods(snapshot.jobs(), snapshot.pods().values());
    if (!free.isEmpty() && unrecorded.isEmpty()) {
      actions.add(muster(free, snapshot));
    }
    return actions;
  }

  /** Claimed pods whose record is gone may run at the site, and nothing says whether they do. */
  private static List<RemoteJob> unrecorded(OffloadSnapshot snapshot) {
    Map<String, List<Field>> claims =
        snapshot.pods().values().stream()
            .filter(
                pod ->
                    !OffloadSnapshot.claim(pod).isEmpty()
                        && (PodPatch.isHeld(pod) || OffloadSnapshot.isLive(pod)))
            .filter(
                pod ->
                    Pods.hasGate(pod, Keys.OFFLOAD_GATE)
                        && snapshot
                            .settings()
                            .allows(pod.label(Keys.OFFLOAD).text(), Meta.namespace(pod)))
            .sorted(Comparator.comparing(Meta::name))
            .collect(
                Collectors.groupingBy(OffloadSnapshot::claim, TreeMap::new, Collectors.toList()));
    snapshot.jobs().forEach(job -> claims.remove(job.uid()));
    JobCause cause =
        new JobCause(
            "RecordLost", "The record of the remote job is gone, so the job was cancelled.");
    return claims.entrySet().stream()
        .map(
            claim ->
                RemoteJob.of(claim.getKey(), claim.getValue(), snapshot.now())
                    .enter(State.CLOSING, cause, snapshot.now()))
        .toList();
  }

  private static OffloadAction muster(List<Field> free, OffloadSnapshot snapshot) {
    Field first = free.get(0);
    if (snapshot.isOverfull() || RemoteJob.recordBytes(free) > MOST_RECORD_BYTES) {
      return giveUp(
          free,
          new JobCause(
              JobCause.TOO_LARGE,
              "The group cannot be sent: the metadata of its pods exceeds 32 MiB, or their names and those of their containers exceed 1 MB."),
          snapshot);
    }
    if (snapshot.isDraining()) {
      return new OffloadAction.Explain(
          first,
          new JobCause(
              "OffloadDraining", "No group is sent while an administrator drains the sites."),
          true);
    }
    for (RemoteJob earlier : snapshot.jobs()) {
      if (earlier.state().mayRun()) {
        return waiting(first, "The group's earlier job " + earlier.uid() + " has to end first.");
      }
    }
    for (Field pod : free) {
      for (String gate : Pods.gates(pod)) {
        if (!gate.equals(Keys.OFFLOAD_GATE)) {
          return waiting(
              pod, "The group is sent once the gate " + gate + " is lifted from all its pods.");
        }
      }
    }
    for (Field pod : free) {
      Optional<Finding> obstacle =
          OffloadRules.obstacle(pod, Meta.namespace(pod), snapshot.registry(), snapshot.settings());
      if (obstacle.isPresent()) {
        String message =
            "Pod %s cannot be sent. %s %s"
                .formatted(Meta.name(pod), obstacle.get().message(), obstacle.get().fix());
        return stalled(free, new JobCause("CannotOffload", message), true, snapshot);
      }
    }
    if (snapshot.ownerDoubt().isPresent()) {
      return waiting(
          first, "The group's size is not known while " + snapshot.ownerDoubt().get() + ".");
    }
    CandidateGroup candidate = CandidateGroup.of(free, snapshot.owners(), snapshot.registry());
    return candidate
        .lack()
        .map(
            lack ->
                stalled(
                    free,
                    new JobCause("GroupIncomplete", "The group cannot be sent: " + lack + "."),
                    false,
                    snapshot))
        .orElseGet(
            () -> new OffloadAction.Save(RemoteJob.prepare(candidate.pods(), snapshot.now())));
  }

  private static OffloadAction waiting(Field pod, String message) {
    return new OffloadAction.Explain(pod, new JobCause("OffloadWaiting", message), false);
  }

  /** Failing the pods hands the decision back to their owner, which a gated pod never would. */
  private static OffloadAction stalled(
      List<Field> free, JobCause cause, boolean isWarning, OffloadSnapshot snapshot) {
    return snapshot.now().isBefore(endOfPatience(free, snapshot))
        ? new OffloadAction.Explain(free.get(0), cause, isWarning)
        : giveUp(free, cause, snapshot);
  }

  private static Instant endOfPatience(List<Field> free, OffloadSnapshot snapshot) {
    Instant newest =
        free.stream()
            .map(pod -> Instant.parse(pod.get("metadata", "creationTimestamp").text()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return newest.plus(snapshot.settings().timings(free.get(0).label(Keys.OFFLOAD).text()).start());
  }

  private static OffloadAction giveUp(List<Field> free, JobCause cause, OffloadSnapshot snapshot) {
    return new OffloadAction.GiveUp(
        free.stream().map(pod -> PodStatusMirror.fail(pod, cause, snapshot.now())).toList(), cause);
  }
}
