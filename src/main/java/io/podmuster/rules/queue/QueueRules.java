package io.podmuster.rules.queue;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about Kueue's and Volcano's queues. */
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
          new HashIdentity(),
          new SliceRemainder());

  private QueueRules() {}
}
