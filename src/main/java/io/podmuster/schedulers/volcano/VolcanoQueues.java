package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.QueueRoutes;
import io.podmuster.rules.queue.SchedulerQueues;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Volcano's queues, as {@code queue.required} and {@code podmuster why} see them. */
final class VolcanoQueues implements SchedulerQueues {
  private record FirstMissing(Optional<VolcanoUses.Use> use) {}

  @Override
  public Optional<Route> routeOf(PodSet set, Subject subject) {
    if (Volcano.runs(set, subject)) {
      boolean queued =
          VolcanoUses.namesQueue(subject, set)
              || !Volcano.SCHEDULER.groupNameOn(set.template()).text().isEmpty();
      return queued
          ? Optional.of(new Route(true, routes -> gap(routes, subject)))
          : Optional.empty();
    }
    return VolcanoUses.undeclaredFlag(subject)
        .map(
            setting ->
                new Route(
                    false,
                    routes ->
                        gap(routes, subject)
                            .or(() -> Optional.of(unlessFlagged(setting, subject)))));
  }

  private static Optional<QueueRoutes.Gap> gap(QueueRoutes routes, Subject subject) {
    return routes
        .unlessInstalled(routes.kueueLabel(), "Volcano", Volcano.QUEUE, Volcano.POD_GROUP)
        .or(
            () ->
                subject
                    .derive(
                        FirstMissing.class,
                        each ->
                            new FirstMissing(
                                Lists.first(VolcanoUses.of(each), VolcanoUses.Use::isMissing)))
                    .use()
                    .flatMap(
                        use ->
                            routes.unlessExists(
                                use.at(), "Volcano queue", Volcano.QUEUE, use.name())));
  }

  private static QueueRoutes.Gap unlessFlagged(String setting, Subject subject) {
    return new QueueRoutes.Gap(
        VolcanoUses.of(subject).get(0).at(),
        "names a Volcano queue, which its pods reach only if the operator runs with Volcano",
        "Set the pods' schedulerName to Volcano's, or have an administrator declare the setting %s."
            .formatted(setting),
        false);
  }

  @Override
  public Optional<Shown> queueOf(Field podGroup) {
    return Volcano.POD_GROUP.describes(podGroup)
        ? Optional.of(
            new Shown(
                "Volcano queue",
                Volcano.QUEUE,
                podGroup.get("spec", "queue").textOr(VolcanoQueue.DEFAULT),
                VolcanoQueues::state))
        : Optional.empty();
  }

  private static String state(Field queue) {
    String capability =
        Resources.of(queue.get("spec", "capability")).amounts().entrySet().stream()
            .map(each -> Quantity.format(each.getKey(), each.getValue()) + " " + each.getKey())
            .collect(Collectors.joining(", "));
    return queue.get("status", "state").textOr("Open").toLowerCase(Locale.ROOT)
        + (capability.isEmpty() ? "" : ", at most " + capability);
  }
}
