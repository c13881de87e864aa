package io.podmuster.why;

/**
 * One reason why pods are not running. The one of the earliest kind is the answer.
 *
 * @param what a clause, without a full stop
 * @param action another, that says what to do
 */
record Cause(Stage stage, String what, String action) {
  /** What can never end comes first; then the steps in the order in which a pod passes them. */
  enum Stage {
    SETTLED(""),
    IMPOSSIBLE("Never"),
    NO_NODE("Never on today's nodes"),
    QUEUE("Not yet"),
    SUSPENDED("Not yet"),
    REFUSED("Not yet"),
    POD_GROUP("Not yet"),
    GATE("Not yet"),
    LIKELY_IMPOSSIBLE("Probably never"),
    MEMBERS("Not yet"),
    SCHEDULING("Not yet"),
    STARTING("Not yet"),
    CREATION("Not yet"),
    UNKNOWN("Cannot tell");

    private final String opening;

    Stage(String opening) {
      this.opening = opening;
    }
  }

  boolean isNever() {
    return stage == Stage.IMPOSSIBLE || stage == Stage.NO_NODE;
  }

  String sentence() {
    return (stage.opening.isEmpty() ? "" : stage.opening + ": ") + what + "; " + action + ".";
  }
}
