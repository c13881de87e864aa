package io.podmuster.offload.plan;

/** What a rank's log shows of its run, in the lines that the Slurm plugin's job script writes. */
public enum LogEvidence {
  /** The script saw the last container exit. */
  FINISHED,
  /** The script began, and did not get that far. */
  UNFINISHED,
  EMPTY,
  /** Text with none of the script's lines, or a site that serves no logs. */
  NONE,
  /** The site failed to give the log this time. */
  UNREADABLE
}
