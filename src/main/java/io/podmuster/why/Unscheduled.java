package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Registry;
import io.podmuster.model.SchedulerReports;
import io.podmuster.why.Cause.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Why the scheduler has not placed pods that are free to go: by its own word, its queue, and the
 * free room.
 */
final class Unscheduled {
  static final String WAIT = "wait for other pods to finish, or add nodes";

  /**
   * One kind of obstacle, in the words of kube-scheduler's plugins, which other schedulers use too.
   */
  private record Obstacle(Pattern words, CauseCode code, String action) {
    Obstacle(String words, CauseCode code, String action) {
      this(Pattern.compile(words, Pattern.CASE_INSENSITIVE), code, action);
    }
  }

  private static final Pattern OF_VOLUMES =
      Pattern.compile(
          "persistent ?volume|volume node affinity|volume zone|\\bpvc\\b",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern OF_PLUGINS = Pattern.compile("^0/\\d+ nodes are (un)?available");

  private static final List<Obstacle> OBSTACLES =
      List.of(
          new Obstacle(
              "cannot allocate all claims",
              CauseCode.NODES_FULL,
              "wait for other pods to give back their devices, or add devices"),
          new Obstacle(
              "anti-affinity|free ports|topology spread",
              CauseCode.SCHEDULER,
              "move the pods that they clash with, or loosen that demand"),
          new Obstacle(
              "pod affinity rules",
              CauseCode.SCHEDULER,
              "start the pods that their affinity names, or loosen it"),
          new Obstacle(
              "resourceclaim", CauseCode.SCHEDULER, "see that the pods' ResourceClaims exist"),
          new Obstacle(
              "(were|is) unschedulable|not ready|node\\.kubernetes\\.io/",
              CauseCode.NODES_UNAVAILABLE,
              "have the nodes that are cordoned or unwell brought back"));

  private static final Pattern OF_ROOM =
      Pattern.compile(
          "insufficient|too many pods|pod number exceeded|enough resources",
          Pattern.CASE_INSENSITIVE);

  private Unscheduled() {}

  /** The room is empty if the nodes are not known, or the pods would not fit them anyway. */
  static void explain(Unplaced pods, Optional<FreeRoom> room, List<Cause> causes) {
    List<Field> released = pods.released();
    if (released.isEmpty()) {
      return;
    }
    WorkloadState snapshot = pods.snapshot();
    String onGroup =
        pods.group().podGroup().found().stream()
            .flatMap(
                group ->
                    snapshot.registry().all(SchedulerReports.class).stream()
                        .map(reports -> reports.messageOn(group)))
            .collect(Collectors.joining());
    List<String> messages =
        Lists.filter(
            Lists.concat(Lists.map(released, Unscheduled::messageOn), List.of(onGroup)),
            message -> !message.isEmpty());
    List<String> reasons =
        messages.stream()
            .distinct()
            .map(message -> reasonIn(message, snapshot.registry()))
            .filter(reason -> !reason.isEmpty())
            .toList();
    String reason =
        Lists.first(reasons, OF_VOLUMES.asPredicate())
            .or(() -> reasons.stream().findFirst())
            .orElse("");
    String scheduler = Pods.scheduler(released.get(0));
    boolean silent = messages.isEmpty() && !snapshot.isOfCaches();

    List<Cause> found = new ArrayList<>(QueueLimits.explain(pods, room, !reason.isEmpty()));
    room.flatMap(FreeRoom::cause)
        .map(
            cause ->
                reason.isEmpty()
                    ? cause
                    : new Cause(
                        cause.stage(),
                        cause.code(),
                        cause.what() + " (" + reason + ")",
                        cause.action()))
        .ifPresent(found::add);
    for (Cause cause : found) {
      causes.add(
          silent && !cause.isNever()
              ? new Cause(
                  cause.stage(),
                  cause.code(),
                  cause.what(),
                  cause.action()
                      + ", and check that scheduler "
                      + scheduler
                      + " is running, since it has said nothing")
              : cause);
    }
    if (silent) {
      causes.add(
          new Cause(
              Stage.SCHEDULING,
              "scheduler %s has said nothing of pod %s"
                  .formatted(scheduler, Meta.name(released.get(0))),
              "if that lasts, check that a scheduler of that name is running"));
    } else if (reason.isEmpty()) {
      causes.add(
          new Cause(
              Stage.SCHEDULING,
              "scheduler %s has not placed %s".formatted(scheduler, subject(pods))
                  + (snapshot.isOfCaches() ? "" : ", and gives no reason but the gang"),
              snapshot.isOfCaches()
                  ? "run podmuster why for its reason"
                  : "if that lasts, see that scheduler's log"));
    } else {
      causes.add(byReason(pods, reason, room));
    }
  }

  private static String subject(Unplaced pods) {
    return pods.next().minimum() > 1 ? "the gang" : "pod " + Meta.name(pods.released().get(0));
  }

  private static Cause byReason(Unplaced pods, String reason, Optional<FreeRoom> room) {
    String what = "the scheduler cannot place %s (%s)".formatted(subject(pods), reason);
    // Some schedulers also call nodes full that the pods may not use at all.
    boolean hasRoom = room.filter(free -> free.complete() && !free.tooLittle()).isPresent();
    boolean full = OF_ROOM.matcher(reason).find();
    if (OF_VOLUMES.matcher(reason).find() && (hasRoom || !full)) {
      return new Cause(
          Stage.VOLUME,
          what,
          "see to the pods' PersistentVolumeClaims, since more room will not help");
    }
    List<Obstacle> obstacles =
        Lists.filter(OBSTACLES, obstacle -> obstacle.words().matcher(reason).find());
    if (!obstacles.isEmpty()) {
      return new Cause(
          Stage.SCHEDULING,
          obstacles.get(0).code(),
          what,
          String.join(", or ", Lists.map(obstacles, Obstacle::action))
              + (full && !hasRoom ? ", or " + forRoom(room) : ""));
    }
    if (full) {
      return new Cause(Stage.SCHEDULING, CauseCode.NODES_FULL, what, forRoom(room));
    }
    return new Cause(
        Stage.SCHEDULING,
        what,
        OF_PLUGINS.matcher(reason).find()
            ? "change what the pods ask for, or add nodes that suit them"
            : "change what that message names, or see the scheduler's log");
  }

  /** The engine's bounds do not prove that pods fit, so the scheduler may know better. */
  private static String forRoom(Optional<FreeRoom> room) {
    return room.map(
            free ->
                free.unused()
                    ? "ask for less or add nodes if that lasts, since no other workload uses the nodes that match"
                    : WAIT)
        .orElse(
            "compare the requests with the nodes, since waiting helps only if the pods fit empty ones");
  }

  static String messageOn(Field pod) {
    Field scheduled = Conditions.of(pod, "PodScheduled");
    return scheduled.get("reason").is("SchedulingGated") ? "" : scheduled.get("message").text();
  }

  /** Empty if the message says only that the pod waits for its gang. */
  static String reasonIn(String message, Registry registry) {
    String reason = message;
    for (SchedulerReports reports : registry.all(SchedulerReports.class)) {
      reason = reports.reasonIn(reason);
    }
    // The second sentence is about preemption, and differs from pod to pod.
    return Texts.quote(reason.split("\\. ", 2)[0]);
  }
}
