package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import java.util.List;

/** One step. Each can be repeated or cut short without harm, and the next is decided afresh. */
public sealed interface Action {
  /** Creates the record, or replaces it if nobody else has since it was read. */
  record Save(RemoteJob job) implements Action {}

  record Drop(RemoteJob job) implements Action {}

  record Patch(List<PodPatch> patches) implements Action {}

  /** Gathers the pods' data, wins the move to {@code SENDING}, and only then makes the call. */
  record Send(RemoteJob job, List<Field> pods) implements Action {}

  /**
   * @param keepLogTails whether the pods outlive their logs, which the site deletes too
   */
  record DeleteAtSite(RemoteJob job, List<Field> pods, boolean keepLogTails) implements Action {}

  /** Reads the logs of members that the site reports as succeeded; see {@link EndCheck}. */
  record CheckEnds(RemoteJob job, List<RemoteJob.Member> members) implements Action {}

  /** Fails pods that never became a job. */
  record GiveUp(List<PodPatch> patches, Cause cause) implements Action {}

  /** Tells the user what a group waits for. */
  record Explain(Field pod, Cause cause, boolean isWarning) implements Action {}
}
