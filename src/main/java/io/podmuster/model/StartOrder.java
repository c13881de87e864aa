package io.podmuster.model;

import io.podmuster.json.FieldPath;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Holds back pods of a set until other pods of the workload have been scheduled.
 *
 * @param atOnce how many of the set's pods are made together before one of them must be scheduled
 * @param trigger the roles that the set waits for
 * @param at the field that imposes the order
 * @param because a clause for messages, such as "workers are created only once their leader is
 *     ready"
 * @param remedy how to lift a limit on {@code atOnce}, as a sentence
 * @param onlyInRollouts whether the first pods of a new workload are all made at once
 */
public record StartOrder(
    long atOnce,
    Trigger trigger,
    FieldPath at,
    String because,
    String remedy,
    boolean onlyInRollouts) {
  /**
   * What a role waits for. Roles that wait for the same are created together.
   *
   * @param after the roles whose pods must be scheduled before any pod of the set is made
   * @param afterEndOf those of {@code after} whose pods must also have ended, as an initializer's
   */
  public record Trigger(Set<String> after, Set<String> afterEndOf) {
    public static final Trigger NONE = new Trigger(Set.of(), Set.of());

    public Trigger {
      after = Collections.unmodifiableSet(new LinkedHashSet<>(after));
      afterEndOf = Collections.unmodifiableSet(new HashSet<>(afterEndOf));
    }
  }

  public static StartOrder after(Set<String> roles, FieldPath at, String because) {
    return after(new Trigger(roles, Set.of()), at, because);
  }

  public static StartOrder after(Trigger trigger, FieldPath at, String because) {
    return new StartOrder(Long.MAX_VALUE, trigger, at, because, "", false);
  }

  public static StartOrder limitedTo(long atOnce, FieldPath at, String because, String remedy) {
    return new StartOrder(atOnce, Trigger.NONE, at, because, remedy, false);
  }

  public StartOrder withAtOnce(long pods) {
    return new StartOrder(pods, trigger, at, because, remedy, onlyInRollouts);
  }

  public StartOrder inRollouts() {
    return new StartOrder(atOnce, trigger, at, because, remedy, true);
  }

  public Set<String> after() {
    return trigger.after();
  }

  /** Whether pods of an earlier role still run when these are made. */
  public boolean waitsForRunningPods() {
    return !trigger.afterEndOf().containsAll(after());
  }
}
