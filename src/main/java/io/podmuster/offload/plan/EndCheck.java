package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.InterLinkKeys;
import io.podmuster.offload.plan.RemoteJob.Member;
import io.podmuster.offload.plan.RemoteJob.Outcome;
import io.podmuster.settings.OffloadSettings.Timings;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides whether a member that the site reports with exit code 0 ran to its end. For a rank that
 * was killed or never started, the Slurm plugin reports the exit code of the whole job instead
 * ({@code getExitCode} in {@code prepare.go}, f8451d9), so the status alone cannot tell.
 */
public final class EndCheck {
  /** A rank's last lines can reach a shared file system after its exit code has. */
  private static final int POLLS_OF_PATIENCE = 3;

  private static final int MOST_WITNESSES = 8;

  static final JobCause CUT_SHORT =
      new JobCause(
          "StoppedAtSite",
          "The site reports exit code 0, but the pod's log shows that it was killed or never started. Either its job was cancelled, or the site's plugin does not know the annotation %s and stopped it when rank 0 exited."
              .formatted(InterLinkKeys.GANG_END));

  private final RemoteJob job;
  private final OffloadSnapshot snapshot;
  private final Function<Field, LogEvidence> logs;
  private final Map<Member, LogEvidence> read = new HashMap<>();

  /**
   * @param logs reads a pod's log at the site
   */
  public EndCheck(RemoteJob job, OffloadSnapshot snapshot, Function<Field, LogEvidence> logs) {
    this.job = job;
    this.snapshot = snapshot;
    this.logs = logs;
  }

  /** Whether the site's word that a member succeeded has to be checked before it counts. */
  static boolean isNeeded(RemoteJob job, Member member, OffloadSnapshot snapshot) {
    Member head = job.members().get(0);
    // While rank 0 runs the job has no exit code, so the member's is its own.
    return member.equals(head)
        || (snapshot.ending(job) == JobEnding.EVERY_RANK
            && snapshot.lastReport(head).filter(ReportedStatus::showsRunning).isEmpty());
  }

  /** The record with the outcomes of those among {@code due} that can be decided now. */
  public RemoteJob decide(List<Member> due) {
    Set<Member> open = Set.copyOf(due);
    return job.withMembers(member -> open.contains(member) ? member.with(outcome(member)) : member);
  }

  private Outcome outcome(Member member) {
    ReportedStatus lastReport = snapshot.lastReport(member).orElseThrow();
    Timings timings = snapshot.settings().timings(job.endpoint());
    LogEvidence own = log(member);
    LogEvidence telling = isSilent(own) ? witness() : own;
    if (telling == LogEvidence.UNREADABLE) {
      return after(timings.lost(), lastReport, Outcome.SUCCEEDED);
    }
    boolean isScripted = telling == LogEvidence.FINISHED || telling == LogEvidence.UNFINISHED;
    boolean isCutShort =
        isScripted
            ? own != LogEvidence.FINISHED
            : own == LogEvidence.EMPTY && !hasStarted(member, lastReport);
    return isCutShort
        ? after(timings.poll().multipliedBy(POLLS_OF_PATIENCE), lastReport, Outcome.FAILED)
        : Outcome.SUCCEEDED;
  }

  /**
   * A log that tells whether this site writes the script's lines at all: rank 0's, or once that has
   * gone with its pod, one of the next few.
   */
  private LogEvidence witness() {
    Member head = job.members().get(0);
    return !head.deleted()
        ? log(head)
        : job.members().stream()
            .filter(member -> !member.deleted())
            .limit(MOST_WITNESSES)
            .map(this::log)
            .filter(evidence -> !isSilent(evidence))
            .findFirst()
            .orElse(LogEvidence.NONE);
  }

  private static boolean isSilent(LogEvidence evidence) {
    return evidence == LogEvidence.EMPTY || evidence == LogEvidence.NONE;
  }

  private boolean hasStarted(Member member, ReportedStatus lastReport) {
    return lastReport.showsStartTime()
        || snapshot.podOrStandIn(job, member).get("status", "phase").is("Running");
  }

  private static Outcome after(Duration patience, ReportedStatus lastReport, Outcome outcome) {
    return lastReport.unchangedFor().compareTo(patience) >= 0 ? outcome : Outcome.NONE;
  }

  private LogEvidence log(Member member) {
    return read.computeIfAbsent(
        member,
        unused ->
            member.deleted() ? LogEvidence.NONE : logs.apply(snapshot.podOrStandIn(job, member)));
  }
}
