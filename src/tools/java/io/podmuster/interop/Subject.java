package io.podmuster.interop;

import static io.podmuster.interop.Subject.Trait.COMPLETES;
import static io.podmuster.interop.Subject.Trait.ENDS;
import static io.podmuster.interop.Subject.Trait.IN_PARTS;
import static io.podmuster.interop.Subject.Trait.LAUNCHED;
import static io.podmuster.interop.Subject.Trait.RESTARTS;
import static io.podmuster.interop.Subject.Trait.ROLLS;
import static io.podmuster.interop.Subject.Trait.SCALES;
import static io.podmuster.interop.Subject.Trait.SUSPENDS;

import java.util.Locale;
import java.util.Set;

/**
 * The kinds that the common scenarios are played on. Each has a manifest of its name, whose size is
 * in units that take one node each.
 */
enum Subject {
  JOB(1, 0, SCALES, SUSPENDS, COMPLETES),
  CRONJOB(1, 0, COMPLETES),
  DEPLOYMENT(1, 0, SCALES, ROLLS),
  DEPLOYMENT_RECREATE(1, 0, SCALES, ROLLS),
  STATEFULSET(1, 0, SCALES, ROLLS),
  STATEFULSET_ORDERED(1, 0, SCALES, ROLLS, IN_PARTS),
  /** A replica of two pods for each unit, all in one group. */
  LWS(2, 0, SCALES, ROLLS),
  /** One replica at level {@code replica}, with a pod for each unit. */
  LWS_REPLICA(1, 0, ROLLS),
  /** A replica of two pods for each unit, each its own group, and a rollout that surges. */
  LWS_SURGE(2, 0, SCALES, ROLLS, IN_PARTS),
  JOBSET(1, 0, SUSPENDS, COMPLETES, RESTARTS),
  TRAINJOB(1, 0, SUSPENDS, COMPLETES, RESTARTS),
  RAYCLUSTER(1, 1, SCALES, SUSPENDS, ROLLS),
  RAYJOB(1, 1, SUSPENDS),
  MPIJOB(1, 1, SCALES, SUSPENDS, LAUNCHED),
  TFJOB("tensorflow", 1, SUSPENDS, ENDS),
  PYTORCHJOB("pytorch", 1, SUSPENDS, ENDS),
  XGBOOSTJOB("xgboost", 1, SUSPENDS, ENDS),
  JAXJOB("jax", 0, SUSPENDS, ENDS),
  PADDLEJOB("paddle", 1, SUSPENDS, ENDS),
  MPIJOB_V1("mpi", 1, LAUNCHED);

  enum Trait {
    /** Is not one gang, so it rightly starts with the units that fit. */
    IN_PARTS,
    SCALES,
    /** Has a suspend field. A kind that only scales is suspended by scaling it to zero. */
    SUSPENDS,
    /** Replaces its pods when the template changes. */
    ROLLS,
    /** Replaces all its pods when one fails. */
    RESTARTS,
    /** Succeeds when all its pods have, and fails with any of them. */
    COMPLETES,
    /** The same, but its other pods are not replaced once one has succeeded. */
    ENDS,
    /** Ends as its launcher does. */
    LAUNCHED
  }

  final int podsPerUnit;
  private final int podsWithoutGpus;
  private final Set<Trait> traits;

  private final String container;

  Subject(int podsPerUnit, int podsWithoutGpus, Trait... traits) {
    this("node", podsPerUnit, podsWithoutGpus, Set.of(traits));
  }

  /** The training operator looks for a container of a certain name. */
  Subject(String container, int podsWithoutGpus, Trait... traits) {
    this(container, 1, podsWithoutGpus, Set.of(traits));
  }

  Subject(String container, int podsPerUnit, int podsWithoutGpus, Set<Trait> traits) {
    this.container = container;
    this.podsPerUnit = podsPerUnit;
    this.podsWithoutGpus = podsWithoutGpus;
    this.traits = traits;
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  int pods(int units) {
    return units * podsPerUnit + podsWithoutGpus;
  }

  Workload in(Lane lane, String name) {
    return lane.workload(toString(), name)
        .set("CONTAINER", container)
        .level(this == LWS_REPLICA || this == LWS_SURGE ? "replica" : "workload");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
