package io.podmuster.offload.plan;

import io.podmuster.offload.plan.RemoteJob.State;
import java.time.Instant;
import java.util.Optional;

/**
 * What the group call proved.
 *
 * @param detail the job's id if it was accepted; otherwise a clause in Podmuster's own words
 */
public record CallResult(Verdict verdict, String detail) {
  public enum Verdict {
    ACCEPTED,
    /** No job exists, and a later call may succeed. */
    PUT_OFF,
    /** No job exists, and no call ever will succeed. */
    REFUSED,
    /** A job may exist. */
    UNKNOWN
  }

  /**
   * The record that stores this result; empty if there is nothing to add.
   *
   * @param sent the record as the caller wrote it before the call
   * @param current the record now, which another leader may have moved on or dropped
   */
  public Optional<RemoteJob> applyTo(RemoteJob sent, Optional<RemoteJob> current, Instant now) {
    RemoteJob job =
        current.orElseGet(
            () -> sent.enter(State.CLOSED, JobCause.NONE, now).withResourceVersion(""));
    boolean mayExist = verdict == Verdict.ACCEPTED || verdict == Verdict.UNKNOWN;
    if (job.state() == State.SENDING) {
      return Optional.of(settle(job, now));
    }
    if (job.state() == State.SUBMITTED || job.state() == State.FINISHED) {
      return verdict == Verdict.ACCEPTED ? Optional.of(job.withJobId(detail)) : Optional.empty();
    }
    // The job was given up while the call was under way, so its deletions may have come too early.
    JobCause late =
        job.cause().equals(JobCause.NONE)
            ? new JobCause(
                "SubmissionLost",
                "The site answered after the job had been given up, so it was cancelled.")
            : job.cause();
    return mayExist
        ? Optional.of(
            job.withMembers(member -> member.withDeleted(false)).enter(State.CLOSING, late, now))
        : Optional.empty();
  }

  private RemoteJob settle(RemoteJob job, Instant now) {
    String site = "Endpoint " + job.endpoint();
    return switch (verdict) {
      case ACCEPTED ->
          job.withJobId(detail)
              .enter(
                  State.SUBMITTED,
                  new JobCause(
                      "Offloaded",
                      "%s accepted the group of %d as job %s."
                          .formatted(site, job.members().size(), detail)),
                  now);
      case PUT_OFF ->
          job.putOff(
              new JobCause(
                  "SiteUnavailable",
                  site + " did not take the group: " + detail + ". Podmuster will try again."),
              now);
      case REFUSED ->
          job.enter(
              State.CLOSED,
              new JobCause(
                  "SiteRefused",
                  site
                      + " refused the group: "
                      + detail
                      + ". The site's log has its answer under session "
                      + job.uid()
                      + "."),
              now);
      case UNKNOWN ->
          job.enter(
              State.SENDING,
              new JobCause(
                  "SubmissionUnknown",
                  site
                      + " may or may not have taken the group: "
                      + detail
                      + ". Podmuster watches its status and does not send it again."),
              job.since());
    };
  }
}
