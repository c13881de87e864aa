package io.podmuster.model;

import io.podmuster.json.Field;
import java.util.Optional;

/**
 * A way of getting a PodGroup, other than Podmuster's label, that a pod set uses.
 *
 * @param system empty where an operator's flag chooses it and is not declared
 * @param asksForGang false for a group whose pods start one by one
 * @param minimum for a group of the pods of one Job, ReplicaSet or StatefulSet
 */
public record GroupRequest(
    Type type,
    Field at,
    Optional<GangScheduler> system,
    boolean asksForGang,
    Optional<Minimum> minimum) {
  public enum Type {
    /** The template names a group. */
    MARKER,
    /** The workload's controller makes a group and puts its name on the pods. */
    CONTROLLER,
    /** The same, but only if the operator runs with gang scheduling. */
    OPERATOR,
    /** The scheduler makes a group for pods that name none, with a minimum from this annotation. */
    ANNOTATION,
    /**
     * The field names a queue of the scheduler, which implies a group and says nothing else of it.
     */
    QUEUE
  }

  /**
   * @param at the field that states it, else the one that asks for a gang
   * @param explicit whether somebody wrote it down
   */
  public record Minimum(long pods, Field at, boolean explicit) {}

  public static GroupRequest of(Type type, Field at, Optional<GangScheduler> system) {
    return new GroupRequest(type, at, system, true, Optional.empty());
  }

  public static GroupRequest of(Type type, Field at, GangScheduler system) {
    return of(type, at, Optional.of(system));
  }

  public boolean isOf(GangScheduler other) {
    return system.isPresent() && system.get().equals(other);
  }

  /** What to call it in a sentence: its path, within the runtime if it lies there. */
  public String name() {
    if (at.isAbsent()) {
      return "the operator's PodGroup";
    }
    return at.path()
        .beyond()
        .map(place -> "the runtime's " + place.substring(place.indexOf(": ") + 2))
        .orElseGet(() -> at.path().toString());
  }
}
