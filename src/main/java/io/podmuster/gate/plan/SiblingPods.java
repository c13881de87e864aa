package io.podmuster.gate.plan;

import io.podmuster.gate.plan.RosterEntry.Trait;
import io.podmuster.json.Field;
import io.podmuster.kube.Digests;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.model.Level;
import io.podmuster.model.Registry;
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
 * Reasoning about sibling sets keeps the cost of a decision apart from the number of pods.
 */
public final class SiblingPods {
  /** An id is made of a tenant's text, and kept for as long as the sibling set. */
  private static final int LONGEST_ID = 256;

  private final String id;
  private final String role;
  private final boolean ofFormerKind;
  private final String roleLabel;
  private final Level level;
  private final OptionalLong replicaSize;
  private final Registry registry;
  private Field latest;

  /** Whether its owners were found to be genuine, and none has been lost or replaced since. */
  private boolean vouchedFor;

  /** Sorted, so that two leaders pick the same sample and never undo each other's writes. */
  private final SortedMap<String, RosterEntry> active = new TreeMap<>();

  /** How many active pods make each request. They differ once a template has been edited. */
  private final Map<Resources, Integer> requests = new HashMap<>(2);

  private int pods;
  private int succeeded;
  private int finishedAndKept;
  private int placed;
  private int firstPlaced;
  private int heldByOperator;
  private int activeWithoutTask;
  private int succeededWithTask;

  SiblingPods(String id, GroupMembership grouping, Field founder, Registry registry) {
    this.registry = registry;
    this.ofFormerKind = grouping.membership().isOfFormerKind();
    this.roleLabel = grouping.membership().role();
    this.id = id;
    this.role = grouping.role();
    this.level = grouping.level();
    this.replicaSize = grouping.membership().position().replicaSize();
    this.latest = founder;
  }

  static String idOf(Field pod, GroupMembership grouping) {
    String id =
        grouping.hasShape(Kinds.POD)
            ? BarePodSizing.statedMinimum(pod) + " " + Resources.ofPod(pod).toJson()
            : grouping.membership().kind().ownerOf(pod).get("uid").text()
                + " "
                + grouping.membership().kind().fingerprint()
                + " "
                + grouping.membership().position().replicaSize().orElse(-1);
    return id.length() > LONGEST_ID ? HexFormat.of().formatHex(Digests.sha256(id)) : id;
  }

  static boolean isActive(Field pod) {
    return !Meta.isTerminating(pod) && !Pods.isFinished(pod);
  }

  void add(RosterEntry entry) {
    count(entry, 1);
    latest = entry.pod();
    if (entry.is(Trait.ACTIVE)) {
      active.put(entry.name(), entry);
    }
  }

  void remove(RosterEntry entry) {
    count(entry, -1);
    active.remove(entry.name());
  }

  private void count(RosterEntry pod, int change) {
    boolean isActive = pod.is(Trait.ACTIVE);
    boolean hasSucceeded = pod.is(Trait.SUCCEEDED);
    boolean hasTask = pod.is(Trait.HAS_TASK);
    if (isActive) {
      requests.merge(pod.requests(), change, (was, more) -> was + more == 0 ? null : was + more);
    }
    pods += change;
    succeeded += hasSucceeded ? change : 0;
    finishedAndKept += pod.is(Trait.FINISHED) && !pod.is(Trait.TERMINATING) ? change : 0;
    placed += isActive && pod.is(Trait.PLACED) ? change : 0;
    firstPlaced += (isActive || hasSucceeded) && pod.is(Trait.FIRST) ? change : 0;
    heldByOperator += isActive && pod.is(Trait.HELD_BY_OPERATOR) ? change : 0;
    activeWithoutTask += isActive && !hasTask ? change : 0;
    succeededWithTask += hasSucceeded && hasTask ? change : 0;
  }

  String id() {
    return id;
  }

  /** That of one of the pods; its index, and at some levels its replica, are that pod's own. */
  GroupMembership grouping() {
    return new GroupMembership(registry.membership(sample()).orElseThrow(), level);
  }

  String role() {
    return role;
  }

  Level level() {
    return level;
  }

  boolean isOfFormerKind() {
    return ofFormerKind;
  }

  String roleLabel() {
    return roleLabel;
  }

  /** The pods of their replica, as these pods state it. */
  OptionalLong replicaSize() {
    return replicaSize;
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
  public LongStream waitingRanks() {
    return active.values().stream()
        .filter(entry -> !entry.is(Trait.PLACED))
        .flatMapToLong(entry -> entry.rank().stream());
  }

  int active() {
    return active.size();
  }

  public int succeeded() {
    return succeeded;
  }

  /** What every active pod requests at least. */
  public Resources leastRequests() {
    return requests.keySet().stream().reduce(Resources::common).orElse(Resources.NONE);
  }

  /** Not those being deleted, which the kubelet marks as finished before they go. */
  int finishedAndKept() {
    return finishedAndKept;
  }

  /** The active pods that have a node. */
  public int placed() {
    return placed;
  }

  /** Whether the pod of index 0 has a node. */
  boolean isFirstPlaced() {
    return firstPlaced > 0;
  }

  /** The active pods behind their operator's own gate. */
  int heldByOperator() {
    return heldByOperator;
  }

  /** The active pods that the scheduler counts for no role. */
  public int activeWithoutTask() {
    return activeWithoutTask;
  }

  public int succeededWithTask() {
    return succeededWithTask;
  }

  boolean isEmpty() {
    return pods == 0;
  }
}
