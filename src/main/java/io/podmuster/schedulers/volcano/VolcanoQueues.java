package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.QueueRoutes;
import io.podmuster.rules.queue.SchedulerQueues;
import io.vertx.ext.web.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Volcano's queues, as {@code queue.required} and {@code podmuster why} see them. */
final class VolcanoQueues implements SchedulerQueues {
  /** Its capability is the cluster's size, as the scheduler last saw it. */
  private static final String ROOT = "root";

  /** Above any real tree of queues, whose parents can also form a cycle. */
  private static final int DEEPEST = 16;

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
            new Shown("Volcano queue", Volcano.QUEUE, queueName(podGroup), VolcanoQueues::state))
        : Optional.empty();
  }

  @Override
  public boolean isClosed(Field queue) {
    return queue.get("status", "state").is("Closed") || queue.get("status", "state").is("Closing");
  }

  private static String queueName(Field podGroup) {
    return podGroup.get("spec", "queue").textOr(VolcanoQueue.DEFAULT);
  }

  private static String state(Field queue) {
    Resources used = Resources.of(queue.get("status", "allocated"));
    return queue.get("status", "state").textOr("Open").toLowerCase(Locale.ROOT)
        + capability(queue).amounts().entrySet().stream()
            .map(
                most ->
                    ", %s of %s %s in use"
                        .formatted(
                            Quantity.format(most.getKey(), used.get(most.getKey())),
                            Quantity.format(most.getKey(), most.getValue()),
                            most.getKey()))
            .collect(Collectors.joining());
  }

  /** Volcano takes no CPU or memory to mean no limit. */
  private static Resources capability(Field queue) {
    Resources stated = Resources.of(queue.get("spec", "capability"));
    return stated.only(name -> name.contains("/") || stated.get(name).signum() > 0);
  }

  /** Only the plugin "capacity" reads the parents, and which plugins run cannot be seen. */
  @Override
  public List<Limit> limitsOn(Field podGroup, ClusterView cluster) {
    List<Limit> limits = new ArrayList<>();
    String name = Volcano.POD_GROUP.describes(podGroup) ? queueName(podGroup) : ROOT;
    while (!name.equals(ROOT) && limits.size() < DEEPEST) {
      Field queue = cluster.get(Volcano.QUEUE, "", name).found().orElse(Field.ABSENT);
      limits.add(
          new Limit(
              name,
              capability(queue),
              Resources.of(queue.get("status", "allocated")),
              limits.isEmpty()));
      name = queue.get("spec", "parent").textOr(ROOT);
    }
    return limits;
  }

  @Override
  public Resources reservedBy(Field podGroup) {
    return Volcano.POD_GROUP.describes(podGroup) && podGroup.get("status", "phase").is("Inqueue")
        ? Resources.of(podGroup.get("spec", "minResources"))
        : Resources.NONE;
  }

  /** A plugin that keeps a group out says so in an Event of type Normal. */
  @Override
  public Optional<Hold> holdOn(Field podGroup, List<Field> events) {
    if (!Volcano.POD_GROUP.describes(podGroup)
        || !podGroup.get("status", "phase").is("Pending")
        || !Conditions.isTrue(podGroup, "Unschedulable")) {
      return Optional.empty();
    }
    Field event =
        Lists.first(
                events,
                each -> each.get("type").is("Normal") && each.get("reason").is("Unschedulable"))
            .orElse(Field.ABSENT);
    return Optional.of(new Hold(Hold.Type.NOT_LET_IN, event.get("message").text()));
  }
}
