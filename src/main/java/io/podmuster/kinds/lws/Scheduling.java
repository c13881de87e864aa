package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A LeaderWorkerSet's {@code spec.scheduling}. Presence decides throughout: {@code {}} differs from
 * an absent field.
 *
 * @param levels those in use; exactly one in a valid spec
 */
record Scheduling(Field field, List<String> levels, long size) {
  static final String LWS = "lws";
  static final String REPLICA = "replica";
  static final String ROLE = "role";
  static final String POLICY = "schedulingPolicy";
  static final String CONSTRAINTS = "schedulingConstraints";
  static final String DISRUPTION = "disruptionMode";

  /**
   * The settings of one kind of PodGroup.
   *
   * @param name lws, replica, leader or worker
   */
  record Group(String name, Field field) {
    Field policy() {
      return field.get(POLICY);
    }

    boolean isGang() {
      return policy().isPresent() ? policy().get("gang").isPresent() : name.equals(REPLICA);
    }

    boolean isRole() {
      return !name.equals(LWS) && !name.equals(REPLICA);
    }

    List<Field> topology() {
      return field.get(CONSTRAINTS, "topology").items();
    }
  }

  /** Empty for another kind, and for a LeaderWorkerSet without the field. */
  static Optional<Scheduling> of(Workload workload) {
    if (!workload.hasShape(Lws.LEADER_WORKER_SET) || workload.spec().get("scheduling").isAbsent()) {
      return Optional.empty();
    }
    Field field = workload.spec().get("scheduling");
    Field replica = field.get(REPLICA);
    boolean roles = replica.get(Roles.LEADER).isPresent() || replica.get(Roles.WORKER).isPresent();
    List<String> levels = new ArrayList<>();
    if (hasSettings(field)) {
      levels.add(LWS);
    }
    if (hasSettings(replica) || (!roles && (replica.isPresent() || levels.isEmpty()))) {
      levels.add(REPLICA);
    }
    if (roles) {
      levels.add(ROLE);
    }
    return Optional.of(
        new Scheduling(
            field, levels, workload.spec().get("leaderWorkerTemplate", "size").numberOr(1)));
  }

  /**
   * As {@link #of}, but empty too while the level is ambiguous, which leaves nothing else to judge.
   */
  static Optional<Scheduling> unambiguous(Workload workload) {
    return of(workload).filter(scheduling -> scheduling.levels().size() == 1);
  }

  String level() {
    return levels.get(0);
  }

  List<Group> groups() {
    Field replica = field.get(REPLICA);
    return switch (level()) {
      case LWS -> List.of(new Group(LWS, field));
      case REPLICA -> List.of(new Group(REPLICA, replica));
      default ->
          Stream.of(Roles.LEADER, Roles.WORKER)
              .map(role -> new Group(role, replica.get(role)))
              .toList();
    };
  }

  private static boolean hasSettings(Field level) {
    return level.get(POLICY).isPresent()
        || level.get(CONSTRAINTS).isPresent()
        || level.get(DISRUPTION).isPresent();
  }
}
