package io.podmuster.interop;

import io.podmuster.why.CauseCode;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What is true of a stuck state, and so what the last sentence of {@code podmuster why} must say.
 */
enum Stuck {
  /** Even empty nodes, or those that its own pods leave, are too few. */
  TOO_LARGE("Never on today's nodes: ", false, CauseCode.NEVER_FITS),
  /** The same for pods that might be content to run in turns. */
  TOO_LARGE_AT_ONCE(
      "(Probably never|Never on today's nodes): ", false, CauseCode.NEVER_FITS, CauseCode.INVALID),
  IMPOSSIBLE("(Probably never|Never): ", false, CauseCode.INVALID),
  DEADLOCK("Never: it is in a deadlock with ", false, CauseCode.QUOTA_DEADLOCK),
  NODES_FULL("Not yet: the nodes are full: ", true, CauseCode.NODES_FULL),
  FRAGMENTED("Not yet: the free room is fragmented: ", true, CauseCode.NODES_FRAGMENTED),
  CORDONED("Not yet: .*(were|is) unschedulable.*cordoned", true, CauseCode.NODES_UNAVAILABLE),
  QUEUE_FULL("Not yet: \\w+ queue \\S+ is full", true, CauseCode.QUEUE),
  NOT_LET_IN("(Not yet|Never): .*queue", false, CauseCode.QUEUE, CauseCode.INVALID),
  QUOTA_FULL("Not yet: ResourceQuota \\S+ is full", true, CauseCode.QUOTA_FULL),
  NO_VOLUME("(Not yet|Never): ", false, CauseCode.VOLUME, CauseCode.INVALID),
  REFUSED("Not yet: .*since creating one failed", false, CauseCode.REFUSED),
  MEMBERS_MISSING(
      "Not yet: PodGroup \\S+ needs \\d+ pods and has ", true, CauseCode.MEMBERS_MISSING),
  NO_DOMAIN_FREE(
      "Not yet: ", true, CauseCode.SCHEDULER, CauseCode.NODES_FULL, CauseCode.NODES_FRAGMENTED),
  /** Only the scheduler knows the obstacle, and the sentence must quote it. */
  BY_THE_SCHEDULER(
      "Not yet: the scheduler cannot place ", true, CauseCode.SCHEDULER, CauseCode.NODES_FULL);

  private static final Pattern ADVICE_TO_WAIT = Pattern.compile("(; |, or )wait\\b");

  private final Pattern opening;
  private final boolean waitingMayHelp;
  private final List<String> causes;

  Stuck(String opening, boolean waitingMayHelp, CauseCode... causes) {
    this.opening = Pattern.compile(opening);
    this.waitingMayHelp = waitingMayHelp;
    this.causes = Stream.of(causes).map(CauseCode::toString).toList();
  }

  boolean isToldBy(String conclusion, String cause) {
    return opening.matcher(conclusion).lookingAt()
        && causes.contains(cause)
        && (waitingMayHelp || !ADVICE_TO_WAIT.matcher(conclusion).find());
  }
}
