package io.podmuster.gate;

import io.podmuster.gang.Level;
import io.podmuster.gang.Membership;
import io.podmuster.gate.Entry.Trait;
import io.podmuster.json.Field;
import io.podmuster.kube.Digests;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * The pods of a group that share a role and a controller, so that what holds for one holds for all.
 * Reasoning about cohorts keeps the cost of a decision apart from the number of pods.
 */
final class Cohort {
  /** An id is made of a tenant's text, and kept for as long as the cohort. */
  private static final int LONGEST_ID = 256;

  private final String id;
  private final String role;
  private final Level level;
  private final OptionalLong lwsSize;
  private Field latest;

  /** Whether its owners were found to be genuine, and none has been lost or replaced since. */
  private boolean vouchedFor;

  /** Sorted, so that two leaders pick the same sample and never undo each other's writes. */
  private final SortedMap<String, Entry> active = new TreeMap<>();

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
    this.role = seat.role();
    this.level = seat.level();
    this.lwsSize = founder.annotation(LwsKeys.SIZE).numberInText();
    this.latest = founder;
  }

  static String idOf(Field pod, Seat seat) {
    String id =
        seat.hasShape(Kinds.POD)
            ? BarePods.statedMinimum(pod) + " " + Resources.ofPod(pod).toJson()
            : Meta.controller(pod).get("uid").text() + " " + pod.annotation(LwsKeys.SIZE).text();
    return id.length() > LONGEST_ID ? HexFormat.of().formatHex(Digests.sha256(id)) : id;
  }

  static boolean isActive(Field pod) {
    return !Meta.isTerminating(pod) && !Pods.isFinished(pod);
  }

  void add(Entry entry) {
    count(entry, 1);
    latest = entry.pod();
    if (entry.is(Trait.ACTIVE)) {
      active.put(entry.name(), entry);
    }
  }

  void remove(Entry entry) {
    count(entry, -1);
    active.remove(entry.name());
  }

  private void count(Entry pod, int change) {
    boolean isActive = pod.is(Trait.ACTIVE);
    boolean hasSucceeded = pod.is(Trait.SUCCEEDED);
    boolean hasTask = pod.is(Trait.HAS_TASK);
    if (isActive) {
      requests.merge(pod.requests(), change, (was, more) -> was + more == 0 ? null : was + more);
    }
    pods += change;
    succeeded += hasSucceeded ? change : 0;
    finished += pod.is(Trait.FINISHED) ? change : 0;
    placed += isActive && pod.is(Trait.PLACED) ? change : 0;
    firstPlaced += (isActive || hasSucceeded) && pod.is(Trait.FIRST) ? change : 0;
    awaitingLws += isActive && pod.is(Trait.AWAITS_LWS) ? change : 0;
    activeWithoutTask += isActive && !hasTask ? change : 0;
    succeededWithTask += hasSucceeded && hasTask ? change : 0;
  }

  String id() {
    return id;
  }

  /** The seat of one of the pods; its index, and at some levels its replica, are that pod's own. */
  Seat seat() {
    return new Seat(Membership.of(sample()).orElseThrow(), level);
  }

  String role() {
    return role;
  }

  Level level() {
    return level;
  }

  /** The size of an LWS replica, as these pods state it. */
  OptionalLong lwsSize() {
    return lwsSize;
  }

  boolean isVouchedFor() {
    return vouchedFor;
  }

  void vouch(boolean genuine) {
    vouchedFor = genuine;
  }

  /** A pod that stands for all: an active one if there is any. */
  Field sample() {
    return active.isEmpty() ? latest : Objects.requireNonNull(active.get(active.firstKey())).pod();
  }

  /** The ranks of the active pods that have no node. */
  LongStream waitingRanks() {
    return active.values().stream()
        .filter(entry -> !entry.is(Trait.PLACED))
        .flatMapToLong(entry -> entry.rank().stream());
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
