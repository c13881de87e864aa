package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.Registry;
import io.podmuster.rules.queue.SchedulerQueues;
import java.util.List;

/** What a scheduler keeps for a PodGroup whose pods have no nodes. */
final class Reservation {
  private Reservation() {}

  static Resources of(Field podGroup, Registry registry) {
    return registry.all(SchedulerQueues.class).stream()
        .map(queues -> queues.reservedBy(podGroup))
        .reduce(Resources.NONE, Resources::plus);
  }

  /** The groups that have one. */
  static List<Field> among(List<Field> podGroups, Registry registry) {
    return Lists.filter(podGroups, group -> !of(group, registry).isEmpty());
  }
}
