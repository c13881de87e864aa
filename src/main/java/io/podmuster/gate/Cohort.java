package io.podmuster.gate;

import io.podmuster.gang.Membership;
import io.podmuster.gang.VolcanoTask;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The pods of a group that share a role and a controller, so that what holds for one holds for all.
 * Reasoning about cohorts keeps the cost of a decision apart from the number of pods.
 */
final class Cohort {
  private final String id;
  private final Seat seat;
  private final Field founder;

  /** Sorted, so that two leaders pick the same sample and never undo each other's writes. */
  private final SortedMap<String, Field> active = new TreeMap<>();

  /** How many active pods make each request. They differ once a template has been edited. */
  private final Map<Resources, Integer> requests = new HashMap<>(2);

  private int pods;
  private int succeeded;
  private int finished;
  private int placed;
  private int firstPlaced;
  private int awaitingLws;
  private int activeWithoutTask;
  private int succeededWithTask;

  Cohort(String id, Seat seat, Field founder) {
    this.id = id;
    this.seat = seat;
    this.founder = founder;
  }

  static String idOf(Field pod, Seat seat) {
    return seat.hasShape(Kinds.POD)
        ? BarePods.statedMinimum(pod) + " " + Resources.ofPod(pod).toJson()
        : Meta.controller(pod).get("uid").text() + " " + pod.annotation(LwsKeys.SIZE).text();
  }

  static boolean isActive(Field pod) {
    return !Meta.isTerminating(pod) && !Pods.isFinished(pod);
  }

  void add(Field pod) {
    count(pod, 1);
    if (isActive(pod)) {
      active.put(Meta.name(pod), pod);
    }
  }

  void remove(Field pod) {
    count(pod, -1);
    active.remove(Meta.name(pod));
  }

  private void count(Field pod, int change) {
    boolean isActive = isActive(pod);
    boolean hasSucceeded = Pods.hasSucceeded(pod);
    boolean hasTask = !VolcanoTask.of(pod).isEmpty();
    if (isActive) {
      requests.merge(
          Resources.ofPod(pod), change, (was, more) -> was + more == 0 ? null : was + more);
    }
    pods += change;
    succeeded += hasSucceeded ? change : 0;
    finished += Pods.isFinished(pod) ? change : 0;
    placed += isActive && Pods.hasNode(pod) ? change : 0;
    firstPlaced += (isActive || hasSucceeded) && Pods.hasNode(pod) && isFirst(pod) ? change : 0;
    awaitingLws += isActive && Pods.hasGate(pod, LwsKeys.REPLACEMENT_GATE) ? change : 0;
    activeWithoutTask += isActive && !hasTask ? change : 0;
    succeededWithTask += hasSucceeded && hasTask ? change : 0;
  }

  private static boolean isFirst(Field pod) {
    return Membership.of(pod).filter(member -> member.index().orElse(-1) == 0).isPresent();
  }

  String id() {
    return id;
  }

  /** The seat of one of the pods; its index, and at some levels its replica, are that pod's own. */
  Seat seat() {
    return seat;
  }

  /** A pod that stands for all: an active one if there is any. */
  Field sample() {
    return active.isEmpty() ? founder : active.values().iterator().next();
  }

  Stream<Field> activePods() {
    return active.values().stream();
  }

  int active() {
    return active.size();
  }

  int succeeded() {
    return succeeded;
  }

  /** What every active pod requests at least. */
  Resources leastRequests() {
    return requests.keySet().stream().reduce(Resources::common).orElse(Resources.NONE);
  }

  int finished() {
    return finished;
  }

  /** The active pods that have a node. */
  int placed() {
    return placed;
  }

  /** Whether the pod of index 0 has a node. */
  boolean isFirstPlaced() {
    return firstPlaced > 0;
  }

  /** The active leaders behind LWS's own gate, which get no workers while it stays. */
  int awaitingLws() {
    return awaitingLws;
  }

  /** The active pods that Volcano counts for no role. */
  int activeWithoutTask() {
    return activeWithoutTask;
  }

  int succeededWithTask() {
    return succeededWithTask;
  }

  boolean isEmpty() {
    return pods == 0;
  }
}
