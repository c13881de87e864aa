package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import java.util.List;

/** One step. Each can be repeated or cut short without harm, and the next is decided afresh. */
public sealed interface OffloadAction {
  /** Creates the record, or replaces it if nobody else has since it was read. */
  record Save(RemoteJob job) implements OffloadAction {}

  record Drop(RemoteJob job) implements OffloadAction {}

  record Patch(List<PodPatch> patches) implements OffloadAction {}

  /** Gathers the pods' data, wins the move to {@code SENDING}, and only then makes the call. */
  record Send(RemoteJob job, List<Field> pods) implements OffloadAction {}

  /**
   * @param keepLogTails whether the pods outlive their logs, which the site deletes too
   */
  record DeleteAtSite(RemoteJob job, List<Field> pods, boolean keepLogTails)
      implements OffloadAction {}

  /** Reads the logs of members that the site reports as succeeded; see {@link EndCheck}. */
  record CheckEnds(RemoteJob job, List<RemoteJob.Member> members) implements OffloadAction {}

  /** Fails pods that never became a job. */
  record GiveUp(List<PodPatch> patches, JobCause cause) implements OffloadAction {}

  /** Tells the user what a group waits for. */
  record Explain(Field pod, JobCause cause, boolean isWarning) implements OffloadAction {}
}
