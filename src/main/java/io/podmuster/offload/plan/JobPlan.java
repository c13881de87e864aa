package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.kube.OffloadKeys;
import io.podmuster.offload.plan.RemoteJob.Member;
import io.podmuster.offload.plan.RemoteJob.Outcome;
import io.podmuster.offload.plan.RemoteJob.State;
import io.podmuster.settings.OffloadSettings.Timings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The state machine of one remote job. */
final class JobPlan {
  /** Retries slow down to 32 polls apart, about five minutes by default. */
  private static final int MOST_DOUBLINGS = 5;

  private static final JobCause DRAINED =
      new JobCause(
          "OffloadDrained",
          "An administrator drained the sites, so the job was removed from its site.");

  private final RemoteJob job;
  private final OffloadSnapshot snapshot;
  private final Timings timings;

  JobPlan(RemoteJob job, OffloadSnapshot snapshot) {
    this.job = job;
    this.snapshot = snapshot;
    this.timings = snapshot.settings().timings(job.endpoint());
  }

  Optional<OffloadAction> next() {
    return switch (job.state()) {
      case PREPARED -> prepared();
      case WITHDRAWN ->
          patch(pod -> !OffloadSnapshot.claim(pod).isEmpty(), PodPatch::unclaim).or(this::drop);
      case SENDING -> sending();
      case SUBMITTED ->
          noteOutcomes()
              .or(this::copyJobId)
              .or(this::mirror)
              .or(this::tearDown)
              .or(this::finish)
              .or(this::letGo)
              .or(this::checkEnds);
      case FINISHED -> snapshot.isDraining() ? enter(State.CLOSING, DRAINED) : letGo();
      case CLOSING -> deleteAtSite(member -> true, true).or(() -> enter(State.CLOSED, job.cause()));
      case CLOSED ->
          patch(
                  PodStatusMirror::isOpen,
                  pod -> PodStatusMirror.fail(pod, job.cause(), snapshot.now()))
              .or(() -> patch(PodPatch::isHeld, PodPatch::release))
              .or(this::drop);
    };
  }

  /** When time alone changes the next step. A lost member is news from the poll instead. */
  Optional<Instant> deadline() {
    return switch (job.state()) {
      case PREPARED -> Optional.of(nextAttempt());
      case SENDING -> Optional.of(job.since().plus(timings.unknown()).plus(timings.poll()));
      default -> Optional.empty();
    };
  }

  private Instant nextAttempt() {
    return job.attempts() == 0
        ? job.since()
        : job.since()
            .plus(timings.poll().multipliedBy(1L << Math.min(job.attempts() - 1, MOST_DOUBLINGS)));
  }

  private Optional<OffloadAction> prepared() {
    List<Field> pods = snapshot.podsOf(job).stream().filter(OffloadSnapshot::isLive).toList();
    if (pods.size() < job.members().size()
        || snapshot.isDraining()
        || !snapshot.settings().allows(job.endpoint(), job.group().namespace())) {
      // The record changes first, so that no other leader can still win the right to send.
      return enter(State.WITHDRAWN, JobCause.NONE);
    }
    List<PodPatch> claims =
        IntStream.range(0, pods.size())
            .filter(
                rank ->
                    OffloadSnapshot.claim(pods.get(rank)).isEmpty()
                        || !PodPatch.isHeld(pods.get(rank)))
            .mapToObj(rank -> PodPatch.claim(pods.get(rank), job, rank))
            .toList();
    if (!claims.isEmpty()) {
      return Optional.of(new OffloadAction.Patch(claims));
    }
    boolean due = job.attempts() == 0 || !snapshot.now().isBefore(nextAttempt());
    return due ? Optional.of(new OffloadAction.Send(job, pods)) : Optional.empty();
  }

  /** The call is never made again. Only the site can tell whether it arrived. */
  private Optional<OffloadAction> sending() {
    List<ReportedStatus> statuses =
        job.members().stream().flatMap(member -> snapshot.lastReport(member).stream()).toList();
    if (statuses.stream().anyMatch(ReportedStatus::isKnown)) {
      return enter(
          State.SUBMITTED,
          new JobCause(
              "Offloaded",
              "The site shows job %s, though its answer to the call was lost."
                  .formatted(job.uid())));
    }
    Instant deadline = job.since().plus(timings.unknown());
    if (statuses.stream().anyMatch(lastReport -> lastReport.askedAt().isAfter(deadline))) {
      return enter(
          State.CLOSING,
          new JobCause(
              "SubmissionLost",
              "The call for job %s had no clear result and the site shows no such job. It is not repeated, so that no job runs twice."
                  .formatted(job.uid())));
    }
    return Optional.empty();
  }

  private Optional<OffloadAction> noteOutcomes() {
    RemoteJob noted =
        job.withMembers(member -> awaitsCheck(member) ? member : member.with(outcome(member)));
    return noted.equals(job) ? Optional.empty() : Optional.of(new OffloadAction.Save(noted));
  }

  private Optional<OffloadAction> checkEnds() {
    List<Member> due = job.members().stream().filter(this::awaitsCheck).toList();
    return due.isEmpty() ? Optional.empty() : Optional.of(new OffloadAction.CheckEnds(job, due));
  }

  private boolean awaitsCheck(Member member) {
    return !member.hasEnded()
        && outcome(member) == Outcome.SUCCEEDED
        && EndCheck.isNeeded(job, member, snapshot);
  }

  /** The outcome in the record, or else the one that the site reports. */
  private Outcome outcome(Member member) {
    return member.hasEnded() || member.deleted() ? member.outcome() : reported(member);
  }

  private Outcome reported(Member member) {
    return snapshot
        .lastReport(member)
        .map(lastReport -> PodStatusMirror.outcome(member, lastReport))
        .orElse(Outcome.NONE);
  }

  private Optional<OffloadAction> copyJobId() {
    return patch(
        pod -> !job.jobId().isEmpty() && !pod.annotation(OffloadKeys.JOB_ID).is(job.jobId()),
        pod -> PodPatch.jobId(pod, job.jobId()));
  }

  private Optional<OffloadAction> mirror() {
    List<PodPatch> patches = new ArrayList<>();
    for (Member member : job.members()) {
      snapshot.pod(job, member).flatMap(pod -> mirror(member, pod)).ifPresent(patches::add);
    }
    return patches.isEmpty() ? Optional.empty() : Optional.of(new OffloadAction.Patch(patches));
  }

  /** A pod succeeds only once the record says so. */
  private Optional<PodPatch> mirror(Member member, Field pod) {
    if (reported(member) == Outcome.SUCCEEDED && member.outcome() != Outcome.SUCCEEDED) {
      return member.hasEnded() && PodStatusMirror.isOpen(pod)
          ? Optional.of(PodStatusMirror.fail(pod, EndCheck.CUT_SHORT, snapshot.now()))
          : Optional.empty();
    }
    return snapshot
        .lastReport(member)
        .flatMap(lastReport -> PodStatusMirror.follow(pod, lastReport, job, snapshot.now()));
  }

  private Optional<OffloadAction> tearDown() {
    if (snapshot.isCancelling()) {
      return enter(State.CLOSING, DRAINED);
    }
    Outcome head = outcome(job.members().get(0));
    // A job that is over, or that the site is stopping itself, has logs that are worth keeping.
    boolean goesOn =
        head == Outcome.NONE
            || (snapshot.ending(job) == JobEnding.EVERY_RANK
                && job.members().stream()
                    .anyMatch(member -> !member.deleted() && outcome(member) == Outcome.NONE));
    return job.members().stream()
        .flatMap(
            member ->
                loss(member).or(() -> goesOn ? fault(member, head) : Optional.empty()).stream())
        .findFirst()
        .flatMap(cause -> enter(State.CLOSING, cause));
  }

  private Optional<JobCause> loss(Member member) {
    return !snapshot.isSettled(job, member)
            && snapshot
                .lastReport(member)
                .filter(lastReport -> lastReport.isLost(timings))
                .isPresent()
        ? cancelled("MemberLost", "The site no longer knows pod " + member.name())
        : Optional.empty();
  }

  private Optional<JobCause> fault(Member member, Outcome head) {
    Outcome outcome = outcome(member);
    // Ranks that outlive a successful rank 0 do not depend on each other.
    if (outcome == Outcome.SUCCEEDED || (outcome == Outcome.FAILED && head == Outcome.SUCCEEDED)) {
      return Optional.empty();
    }
    if (outcome == Outcome.NONE && isLeaving(member)) {
      return cancelled("MemberDeleted", "Pod " + member.name() + " was deleted");
    }
    if (outcome == Outcome.FAILED
        || snapshot.pod(job, member).filter(OffloadSnapshot::isLive).isEmpty()) {
      return cancelled("MemberFailed", "Pod " + member.name() + " failed");
    }
    return Optional.empty();
  }

  private static Optional<JobCause> cancelled(String reason, String what) {
    return Optional.of(
        new JobCause(reason, what + ", so the job of the whole group was cancelled."));
  }

  private Optional<OffloadAction> finish() {
    return job.members().stream().allMatch(member -> snapshot.isSettled(job, member))
        ? enter(State.FINISHED, JobCause.NONE)
        : Optional.empty();
  }

  /** A member stays at the site, with its logs, for as long as its pod does. */
  private Optional<OffloadAction> letGo() {
    Set<String> deleted =
        job.members().stream().filter(Member::deleted).map(Member::uid).collect(Collectors.toSet());
    return patch(pod -> deleted.contains(Meta.uid(pod)) && PodPatch.isHeld(pod), PodPatch::release)
        .or(() -> deleteAtSite(this::isLeaving, false))
        .or(() -> deleted.size() == job.members().size() ? drop() : Optional.empty());
  }

  private boolean isLeaving(Member member) {
    return snapshot.pod(job, member).map(Meta::isTerminating).orElse(true);
  }

  private Optional<OffloadAction> deleteAtSite(Predicate<Member> due, boolean keepLogTails) {
    List<Field> pods =
        job.members().stream()
            .filter(member -> !member.deleted() && !hasJoinedAnotherJob(member) && due.test(member))
            .map(member -> snapshot.podOrStandIn(job, member))
            .toList();
    return pods.isEmpty()
        ? Optional.empty()
        : Optional.of(new OffloadAction.DeleteAtSite(job, pods, keepLogTails));
  }

  private boolean hasJoinedAnotherJob(Member member) {
    return snapshot.pods().containsKey(member.uid()) && snapshot.pod(job, member).isEmpty();
  }

  private Optional<OffloadAction> patch(Predicate<Field> needed, Function<Field, PodPatch> patch) {
    List<PodPatch> patches = snapshot.podsOf(job).stream().filter(needed).map(patch).toList();
    return patches.isEmpty() ? Optional.empty() : Optional.of(new OffloadAction.Patch(patches));
  }

  private Optional<OffloadAction> enter(State state, JobCause cause) {
    return Optional.of(new OffloadAction.Save(job.enter(state, cause, snapshot.now())));
  }

  private Optional<OffloadAction> drop() {
    return Optional.of(new OffloadAction.Drop(job));
  }
}
