package io.podmuster.why;

/**
 * One reason why pods are not running. The one of the earliest stage is the answer.
 *
 * @param what a clause, without a full stop
 * @param action another, that says what to do
 */
record Cause(Stage stage, CauseCode code, String what, String action) {
  /** What can never end comes first; then the steps in the order in which a pod passes them. */
  enum Stage {
    ENDING("Ending", CauseCode.NONE),
    FINISHED("Finished", CauseCode.NONE),
    RUNNING("Running", CauseCode.NONE),
    IDLE("Idle", CauseCode.NONE),
    IMPOSSIBLE("Never", CauseCode.INVALID),
    NO_NODE("Never on today's nodes", CauseCode.NEVER_FITS),
    QUEUE("Not yet", CauseCode.QUEUE),
    SUSPENDED("Not yet", CauseCode.SUSPENDED),
    QUOTA("Not yet", CauseCode.QUOTA_FULL),
    REFUSED("Not yet", CauseCode.REFUSED),
    POD_GROUP("Not yet", CauseCode.POD_GROUP),
    GATE("Not yet", CauseCode.GATED),
    LIKELY_IMPOSSIBLE("Probably never", CauseCode.INVALID),
    NODES_TO_COME("Not yet", CauseCode.NEEDS_NODES),
    MEMBERS("Not yet", CauseCode.MEMBERS_MISSING),
    VOLUME("Not yet", CauseCode.VOLUME),
    SCHEDULER_QUEUE("Not yet", CauseCode.QUEUE),
    ROOM("Not yet", CauseCode.NODES_FULL),
    NOT_LET_IN("Not yet", CauseCode.QUEUE),
    SCHEDULING("Not yet", CauseCode.SCHEDULER),
    FAILING("Not yet", CauseCode.FAILING),
    STARTING("Not yet", CauseCode.STARTING),
    CREATION("Not yet", CauseCode.MEMBERS_MISSING),
    UNKNOWN("Cannot tell", CauseCode.UNKNOWN);

    private final String opening;
    private final CauseCode usualCode;

    Stage(String opening, CauseCode usualCode) {
      this.opening = opening;
      this.usualCode = usualCode;
    }

    String opening() {
      return opening;
    }
  }

  Cause(Stage stage, String what, String action) {
    this(stage, stage.usualCode, what, action);
  }

  Cause as(CauseCode other) {
    return new Cause(stage, other, what, action);
  }

  boolean isNever() {
    return stage == Stage.IMPOSSIBLE || stage == Stage.NO_NODE;
  }

  /** Whether no pod waits. */
  boolean isSettled() {
    return stage.compareTo(Stage.IMPOSSIBLE) < 0;
  }
}
