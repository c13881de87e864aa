package io.podmuster.rules.queue;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about Kueue's queues. A scheduler with queues adds its cases. */
public final class QueueRules {
  public static final List<Rule> ALL =
      List.of(
          new QueueRequired(),
          new UnmanagedWorkload(),
          new MissingQueue(),
          new StoppedQueue(),
          new InactiveQueue(),
          new NamespaceNotSelected(),
          new MissingPriorityClass(),
          new MissingPrebuiltWorkload(),
          new UncoveredResource(),
          new NoFlavor(),
          new AboveCeiling(),
          new OutsideLimitRange(),
          new UnsupportedClaim(),
          new BrokenPodGroup(),
          new TooManyPodSets(),
          new SliceRemainder(),
          new TopologyUnknownToKueue());

  private QueueRules() {}
}
