package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.rules.queue.SchedulerQueues;
import io.podmuster.why.Cause.Stage;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether a scheduler's own queue is what keeps a group from the nodes. */
final class QueueLimits {
  private final Unplaced pods;
  private final WorkloadState snapshot;
  private final SchedulerQueues queues;
  private final Field podGroup;
  private final SchedulerQueues.Shown queue;
  private final Optional<SchedulerQueues.Hold> hold;
  private final Resources needed;

  private QueueLimits(
      Unplaced pods, SchedulerQueues queues, Field podGroup, SchedulerQueues.Shown queue) {
    this.pods = pods;
    this.snapshot = pods.snapshot();
    this.queues = queues;
    this.podGroup = podGroup;
    this.queue = queue;
    this.hold =
        queues.holdOn(
            podGroup,
            Lists.filter(
                snapshot.events(),
                event -> event.get("involvedObject", "uid").is(Meta.uid(podGroup))));
    this.needed = pods.nextRequests();
  }

  /** A scheduler that has given a reason about the nodes has come past the queue. */
  static List<Cause> explain(Unplaced pods, Optional<FreeRoom> room, boolean hasOtherReason) {
    Field podGroup = pods.group().podGroup().found().orElse(Field.ABSENT);
    List<Cause> causes = new ArrayList<>();
    for (SchedulerQueues queues : pods.snapshot().registry().all(SchedulerQueues.class)) {
      queues
          .queueOf(podGroup)
          .map(queue -> new QueueLimits(pods, queues, podGroup, queue))
          .ifPresent(
              limits -> {
                limits.unusable().ifPresent(causes::add);
                for (SchedulerQueues.Limit limit :
                    queues.limitsOn(podGroup, pods.snapshot().cluster())) {
                  if (limit.certain() || !hasOtherReason) {
                    limits.against(limit).ifPresent(causes::add);
                  }
                }
                limits
                    .hold
                    .filter(
                        hold ->
                            hold.type() != SchedulerQueues.Hold.Type.NOT_LET_IN || !hasOtherReason)
                    .ifPresent(hold -> causes.add(limits.byHold(hold, room)));
              });
    }
    return causes;
  }

  private Optional<Cause> unusable() {
    Lookup found = snapshot.cluster().get(queue.kind(), "", queue.name());
    String title = queue.noun() + " " + queue.name();
    if (found.isAbsent()) {
      return Optional.of(
          new Cause(
              Stage.IMPOSSIBLE,
              title + " does not exist",
              "name another queue, or have this one created"));
    }
    return found
        .found()
        .filter(queues::isClosed)
        .map(
            closed ->
                new Cause(
                    Stage.QUEUE,
                    title + " is closed",
                    "name another queue, or have this one opened"));
  }

  private Optional<Cause> against(SchedulerQueues.Limit limit) {
    List<String> limited =
        Lists.filter(Texts.devicesFirst(limit.most()), name -> needed.get(name).signum() > 0);
    String title =
        queue.noun()
            + " "
            + limit.queue()
            + (limit.queue().equals(queue.name()) ? "" : ", above " + queue.name() + ",");
    Resources own =
        pods.ownPodsStay() && !snapshot.isMakingRoom()
            ? pods.ownPlaced().stream()
                .map(Resources::ofPod)
                .reduce(Resources.NONE, Resources::plus)
            : Resources.NONE;
    for (String name : limited) {
      if (needed.get(name).add(own.get(name)).compareTo(limit.most().get(name)) > 0) {
        return Optional.of(
            new Cause(
                limit.certain() && !snapshot.hasSurplus()
                    ? Stage.IMPOSSIBLE
                    : Stage.LIKELY_IMPOSSIBLE,
                "%s %s%s, and %s allows %s"
                    .formatted(
                        pods.needs(),
                        Texts.amount(name, needed.get(name)),
                        own.get(name).signum() > 0
                            ? " beside the "
                                + Quantity.format(name, own.get(name))
                                + " of its own placed pods"
                            : "",
                        title,
                        Quantity.format(name, limit.most().get(name))),
                "ask for less, name a larger queue, or have this one enlarged"));
      }
    }
    for (String name : limited) {
      List<Field> reserving =
          hold.isEmpty()
              ? List.of()
              : Lists.filter(
                  reserving(name),
                  other ->
                      queues
                          .queueOf(other)
                          .filter(its -> its.name().equals(limit.queue()))
                          .isPresent());
      BigDecimal reserved = reservedBy(reserving, name);
      if (needed
              .get(name)
              .add(limit.used().get(name))
              .add(reserved)
              .compareTo(limit.most().get(name))
          > 0) {
        return Optional.of(
            new Cause(
                limit.certain() ? Stage.SCHEDULER_QUEUE : Stage.NOT_LET_IN,
                "%s is full: %s of its %s are in use%s, and %s %s"
                    .formatted(
                        title,
                        Quantity.format(name, limit.used().get(name)),
                        Texts.amount(name, limit.most().get(name)),
                        reserving.isEmpty()
                            ? ""
                            : " and "
                                + Quantity.format(name, reserved)
                                + " reserved for "
                                + titles(reserving),
                        pods.needs(),
                        Quantity.format(name, needed.get(name))),
                (limit.used().get(name).add(needed.get(name)).compareTo(limit.most().get(name)) > 0
                        ? "wait for other workloads in that queue to finish"
                        : "see in podmuster status why that reservation is not used")
                    + ", or have the queue enlarged, since more nodes will not help"));
      }
    }
    return Optional.empty();
  }

  private Cause byHold(SchedulerQueues.Hold word, Optional<FreeRoom> room) {
    String title = queue.noun() + " " + queue.name();
    String quoted = word.message().isEmpty() ? "" : " (" + Texts.quote(word.message()) + ")";
    return switch (word.type()) {
      case NEVER ->
          new Cause(
              Stage.IMPOSSIBLE,
              title + " cannot hold the gang" + quoted,
              "ask for less, or name another queue");
      case FULL ->
          new Cause(
              Stage.SCHEDULER_QUEUE,
              title + " is full" + quoted,
              "wait for other workloads in that queue to finish, or have the queue enlarged, since more nodes will not help");
      case NOT_LET_IN ->
          notLetIn(
              "PodGroup %s has not been let into %s%s"
                  .formatted(Meta.name(podGroup), title, quoted),
              room);
    };
  }

  private Cause notLetIn(String what, Optional<FreeRoom> room) {
    String name =
        Lists.first(Texts.devicesFirst(needed), each -> needed.get(each).signum() > 0).orElse("");
    List<Field> reserving = reserving(name);
    if (!reserving.isEmpty()) {
      return new Cause(
          Stage.NOT_LET_IN,
          "%s, while %s are reserved for %s"
              .formatted(what, Texts.amount(name, reservedBy(reserving, name)), titles(reserving)),
          "see in podmuster status why that reservation is not used, and delete its workload if it never will be");
    }
    return new Cause(
        Stage.NOT_LET_IN,
        what,
        room.filter(FreeRoom::complete).isPresent()
            ? "the nodes have room, so if that lasts, see whether the queue may hold workloads, and how large its share is"
            : "see whether the queue or the cluster is full, and whether the queue may hold workloads");
  }

  /** The other groups for which the scheduler keeps some of a resource. */
  private List<Field> reserving(String name) {
    return Lists.filter(
        snapshot.around().reservingGroups(pods.group().key().podGroup().orElseThrow()),
        other ->
            !Meta.uid(other).equals(Meta.uid(podGroup))
                && queues.reservedBy(other).get(name).signum() > 0);
  }

  private BigDecimal reservedBy(List<Field> groups, String name) {
    return groups.stream()
        .map(other -> queues.reservedBy(other).get(name))
        .reduce(BigDecimal.ZERO, BigDecimal::add);
  }

  private String titles(List<Field> groups) {
    return (groups.size() == 1 ? "PodGroup " : "PodGroups ")
        + Texts.names(
            Lists.map(
                groups,
                other ->
                    (Meta.namespace(other).equals(snapshot.namespace())
                            ? ""
                            : Meta.namespace(other) + "/")
                        + Meta.name(other)));
  }
}
