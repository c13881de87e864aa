package io.podmuster.rules.lws;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about a LeaderWorkerSet's own fields, other than {@code spec.scheduling}. */
public final class LwsRules {
  public static final List<Rule> ALL =
      List.of(
          new InvalidSize(),
          new InvalidRollout(),
          new InvalidSubgroup(),
          new ImmutableField(),
          new IdentityConflict(),
          new InvalidRestart(),
          new UnknownValue(),
          new InvalidTopology(),
          new ReservedKey(),
          new DiscardedEnv(),
          new TpuSubgroup(),
          new HashTpuHosts());

  private LwsRules() {}
}
