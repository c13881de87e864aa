package io.podmuster.plan;

import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Level;
import io.podmuster.model.Ranks;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A PodGroup as it will be when its first pods have been created.
 *
 * @param level empty for a group that is not Podmuster's to make
 * @param copies how many such groups there will be, one for each replica
 * @param minimum empty where only the group's maker knows it
 * @param resources what the minimum requests
 */
public record PlannedGroup(
    String title,
    Optional<Level> level,
    Optional<GangScheduler> scheduler,
    long copies,
    OptionalLong minimum,
    Resources resources,
    Optional<String> queue,
    List<Role> roles) {
  /**
   * @param minimum how many of the group's minimum must be of this role
   */
  public record Role(String name, long pods, long minimum, Optional<Ranks.Run> ranks) {}

  public long members() {
    return Lists.sum(roles, Role::pods);
  }
}
