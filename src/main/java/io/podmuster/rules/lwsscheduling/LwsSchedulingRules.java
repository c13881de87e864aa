package io.podmuster.rules.lwsscheduling;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about a LeaderWorkerSet's own {@code spec.scheduling}. */
public final class LwsSchedulingRules {
  public static final List<Rule> ALL =
      List.of(
          new SeveralLevels(),
          new InvalidScheduling(),
          new SchedulingDeadlock(),
          new SchedulingChanged(),
          new UnsupportedScheduling(),
          new BadDelegation());

  private LwsSchedulingRules() {}
}
