package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.model.Level;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.RunningGroup;
import java.util.List;
import java.util.OptionalLong;

/** A group's verified pods and what its PodGroup has stored, for sizing it. */
record ObservedGroup(
    VerifiedMembers verified, ReferencePod reference, long storedMinimum, StartRecord stored)
    implements RunningGroup {
  @Override
  public Field pod() {
    return reference.pod();
  }

  @Override
  public OwnerChain owners() {
    return reference.owners();
  }

  @Override
  public Level level() {
    return reference.grouping().level();
  }

  @Override
  public OptionalLong startSize(String role) {
    Long size = stored.sizes().get(role);
    return size == null ? OptionalLong.empty() : OptionalLong.of(size);
  }

  @Override
  public long pods() {
    return verified.activePods();
  }

  @Override
  public long pods(String role) {
    return verified.activePods(role);
  }

  @Override
  public long placed(String role) {
    return verified.placed(role);
  }

  @Override
  public List<Siblings> siblings(String role) {
    return verified
        .active(role)
        .map(
            siblings ->
                new Siblings(siblings.active(), siblings.heldByOperator(), siblings.replicaSize()))
        .toList();
  }
}
