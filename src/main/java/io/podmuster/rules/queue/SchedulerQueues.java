package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.model.Contribution;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Subject;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The queues that a scheduler keeps itself. */
public interface SchedulerQueues extends Contribution {
  /**
   * A way into one of the queues.
   *
   * @param certain false if it depends on a setting that nobody has declared
   * @param gap why the pods would not get there after all
   */
  record Route(boolean certain, Function<QueueRoutes, Optional<QueueRoutes.Gap>> gap) {}

  /**
   * A cluster-scoped queue, for {@code podmuster why}.
   *
   * @param state puts the queue's object into a few words
   */
  record Shown(String noun, Kind kind, String name, Function<Field, String> state) {}

  /**
   * The most that a queue's pods may use together.
   *
   * @param certain false if the scheduler may be set up to ignore it
   */
  record Limit(String queue, Resources most, Resources used, boolean certain) {}

  /** The scheduler's own word that it keeps a group from the nodes. The message may be empty. */
  record Hold(Type type, String message) {
    public enum Type {
      /** The queue does not exist, or is smaller than the group. */
      NEVER,
      FULL,
      /** The group has not been let into its queue, for a reason that the queue may not show. */
      NOT_LET_IN
    }
  }

  /** Empty if the set's pods name none of the queues, or go to another scheduler. */
  Optional<Route> routeOf(PodSet set, Subject subject);

  /** The queue of a PodGroup; empty for one of another scheduler. */
  default Optional<Shown> queueOf(Field podGroup) {
    return Optional.empty();
  }

  /** Whether one of its queues takes no groups for now. */
  default boolean isClosed(Field queue) {
    return false;
  }

  /** The limits of a PodGroup's queue, and then those of the queues above it. */
  default List<Limit> limitsOn(Field podGroup, ClusterView cluster) {
    return List.of();
  }

  /** What the scheduler keeps from other groups for this one, whose pods have no nodes yet. */
  default Resources reservedBy(Field podGroup) {
    return Resources.NONE;
  }

  /** The events are the PodGroup's own, the latest first. */
  default Optional<Hold> holdOn(Field podGroup, List<Field> events) {
    return Optional.empty();
  }

  /** The first of the keys that names a queue, if the set's pods go to this scheduler. */
  static Optional<Field> named(
      GangScheduler scheduler, PodSet set, Subject subject, Field... keys) {
    return subject
        .registry()
        .schedulers()
        .queuesOf(Pods.scheduler(set.template()), subject.settings())
        .filter(scheduler::equals)
        .flatMap(unused -> Lists.first(List.of(keys), key -> !key.text().isEmpty()));
  }
}
