package io.podmuster.workload;

import io.podmuster.json.FieldPath;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Holds back pods of a set until other pods of the workload have been scheduled.
 *
 * @param atOnce how many of the set's pods are made together before one of them must be scheduled
 * @param after the roles whose pods must be scheduled before any pod of this set is made
 * @param afterEndOf those of {@code after} whose pods must also have ended, as an initializer's
 * @param at the field that imposes the order
 * @param because a clause for messages, such as "workers are created only once their leader is
 *     ready"
 */
public record StartOrder(
    long atOnce, Set<String> after, Set<String> afterEndOf, FieldPath at, String because) {
  public StartOrder {
    after = Collections.unmodifiableSet(new LinkedHashSet<>(after));
    afterEndOf = Collections.unmodifiableSet(new HashSet<>(afterEndOf));
  }

  public static StartOrder after(Set<String> roles, FieldPath at, String because) {
    return new StartOrder(Long.MAX_VALUE, roles, Set.of(), at, because);
  }

  public static StartOrder limitedTo(long atOnce, FieldPath at, String because) {
    return new StartOrder(atOnce, Set.of(), Set.of(), at, because);
  }

  /** Whether pods of an earlier role still run when these are made. */
  public boolean waitsForRunningPods() {
    return !afterEndOf.containsAll(after);
  }
}
