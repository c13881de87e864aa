package io.podmuster.fit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Packed;
import io.podmuster.json.Work;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.kube.Selectors;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All nodes, by number, in a form that a review can search in microseconds. */
public final class Nodes {
  public static final Overview<Nodes> OVERVIEW =
      new Overview<>(Kinds.NODE, Nodes.class, Nodes::read);

  /** Taints that tell of a node's health, start or drain, and so pass by themselves. */
  private static final List<String> PASSING_TAINTS =
      List.of(
          "node.kubernetes.io/",
          "node.cloudprovider.kubernetes.io/",
          "node.cilium.io/agent-not-ready",
          "node.cluster.x-k8s.io/uninitialized",
          "ebs.csi.aws.com/agent-not-ready",
          "efs.csi.aws.com/agent-not-ready",
          "ToBeDeletedByClusterAutoscaler",
          "startup-taint.cluster-autoscaler.kubernetes.io/",
          "status-taint.cluster-autoscaler.kubernetes.io/",
          "ignore-taint.cluster-autoscaler.kubernetes.io/",
          "karpenter.sh/unregistered",
          "karpenter.sh/disrupted",
          "readiness.k8s.io/");

  /** Looking at so many nodes costs one step of the budget. */
  private static final int NODES_PER_STEP = 16;

  private final Column<String> names;
  private final Map<String, Column<String>> labels;
  private final Column<JsonNode> taints;
  private final Map<String, long[]> allocatable;
  private final BitSet boundless;
  private final int size;
  private volatile @Nullable Map<String, Integer> numbersByName;

  /** By resource and node, what cordons and failures keep from new pods for now. */
  private final Map<String, long[]> withheld;

  private Nodes(
      Column<String> names,
      Map<String, Column<String>> labels,
      Column<JsonNode> taints,
      Map<String, long[]> allocatable,
      BitSet boundless,
      int size,
      Map<String, long[]> withheld) {
    this.withheld = withheld;
    this.names = names;
    this.labels = labels;
    this.taints = taints;
    this.allocatable = allocatable;
    this.boundless = boundless;
    this.size = size;
  }

  private static Nodes read(List<Field> objects) {
    Column.Builder<String> names = new Column.Builder<>();
    Column.Builder<JsonNode> taints = new Column.Builder<>();
    Map<String, Column.Builder<String>> labels = new HashMap<>();
    Map<String, long[]> allocatable = new HashMap<>();
    BitSet boundless = new BitSet();
    Map<String, long[]> withheld = new HashMap<>();
    for (int i = 0; i < objects.size(); i++) {
      int number = i;
      Field node = Packed.unpack(objects.get(i));
      names.add(number, Meta.name(node));
      taints.add(number, lastingTaints(node));
      Meta.labels(node)
          .forEach(
              (key, value) ->
                  labels.computeIfAbsent(key, unused -> new Column.Builder<>()).add(number, value));
      Resources offered = offeredBy(node);
      offered
          .orElse(Resources.of("pods", Amounts.UNLIMITED))
          .amounts()
          .forEach(
              (resource, amount) ->
                  allocatable
                          .computeIfAbsent(resource, unused -> new long[objects.size()])[number] =
                      Amounts.of(resource, amount));
      withheldBy(node, offered)
          .amounts()
          .forEach(
              (resource, amount) ->
                  withheld.computeIfAbsent(resource, unused -> new long[objects.size()])[number] =
                      Amounts.of(resource, amount));
      boundless.set(number, offered.isEmpty() || isVirtual(node));
    }
    return new Nodes(
        names.build(),
        Column.build(labels),
        taints.build(),
        allocatable,
        boundless,
        objects.size(),
        withheld);
  }

  private static Resources withheldBy(Field node, Resources offered) {
    boolean closed =
        node.get("spec", "unschedulable").isTrue()
            || Lists.any(
                node.get("spec", "taints").items(),
                taint -> isPassing(taint) && !taint.get("effect").is("PreferNoSchedule"));
    Resources usable =
        closed ? Resources.NONE : Resources.of(node.get("status", "allocatable")).orElse(offered);
    Resources rest = offered.map((name, amount) -> amount.subtract(usable.get(name)));
    return rest.only(name -> rest.get(name).signum() > 0);
  }

  private static boolean isPassing(Field taint) {
    return Lists.any(PASSING_TAINTS, taint.get("key").text()::startsWith);
  }

  /** A device plugin that restarts lowers what is allocatable for a while, and not the capacity. */
  private static Resources offeredBy(Field node) {
    Resources capacity = Resources.of(node.get("status", "capacity"));
    return Resources.of(node.get("status", "allocatable"))
        .orElse(capacity)
        .max(capacity.only(name -> name.contains("/")));
  }

  private static JsonNode lastingTaints(Field node) {
    ArrayNode lasting = Json.mapper().createArrayNode();
    for (Field taint : node.get("spec", "taints").items()) {
      if (!isPassing(taint)) {
        lasting
            .addObject()
            .put("key", taint.get("key").text())
            .put("value", taint.get("value").text())
            .put("effect", taint.get("effect").text());
      }
    }
    return lasting;
  }

  private static boolean isVirtual(Field node) {
    return node.label("virtual-node.interlink/type").isPresent()
        || node.label("type").is("virtual-kubelet")
        || Lists.any(
            node.get("spec", "taints").items(),
            taint -> taint.get("key").is("virtual-kubelet.io/provider"));
  }

  public int size() {
    return size;
  }

  /** Charges the budget for one look at every node. */
  void spendOnPass() {
    Work.spend(size / NODES_PER_STEP);
  }

  BitSet all() {
    BitSet all = new BitSet(size);
    all.set(0, size);
    return all;
  }

  Column<String> names() {
    return names;
  }

  Column<String> label(String key) {
    spendOnPass();
    return labels.getOrDefault(key, Column.empty());
  }

  /** Empty for a node that is not known, or lacks the label. */
  public Optional<String> labelOf(String node, String key) {
    return Optional.ofNullable(numbersByName().get(node))
        .map(number -> labels.getOrDefault(key, Column.empty()).valueOf(number));
  }

  public Set<String> labelKeys() {
    return Collections.unmodifiableSet(labels.keySet());
  }

  public Set<String> resourceNames() {
    return Collections.unmodifiableSet(allocatable.keySet());
  }

  /** Each value is a node's list of lasting taints. */
  Column<JsonNode> taints() {
    return taints;
  }

  /** By node. It must not be changed. */
  long[] allocatable(String resource) {
    long[] amounts = allocatable.get(resource);
    return amounts == null ? new long[size] : amounts;
  }

  /** Whether any of these nodes is virtual, or does not say what it has. */
  boolean anyIsBoundless(BitSet among) {
    return boundless.intersects(among);
  }

  /** The nodes that match one of a NodeSelector's terms. */
  BitSet matching(Field selector) {
    BitSet found = new BitSet();
    for (Field term : selector.get("nodeSelectorTerms").items()) {
      BitSet matches = all();
      term.get("matchExpressions")
          .items()
          .forEach(each -> matches.and(meeting(each, label(each.get("key").text()))));
      term.get("matchFields").items().forEach(each -> matches.and(meeting(each, names)));
      found.or(matches);
    }
    return found;
  }

  private BitSet meeting(Field requirement, Column<String> column) {
    spendOnPass();
    Selectors.ValueTest test = Selectors.testOf(requirement);
    if (!test.passes(null)) {
      return column.where(test::passes);
    }
    BitSet meeting = all();
    meeting.andNot(column.where(value -> !test.passes(value)));
    return meeting;
  }

  /** The nodes that have all of a map's labels. */
  BitSet labelled(Field map) {
    BitSet found = all();
    map.entries().forEach((key, value) -> found.and(label(key).where(value.text()::equals)));
    return found;
  }

  /**
   * What is left of the nodes beside these pods. Those without a node, or that have ended, take
   * nothing.
   */
  public Nodes beside(List<Field> pods) {
    Map<String, Integer> numbers = numbersByName();
    Map<String, long[]> taken = new HashMap<>();
    for (Field pod : pods) {
      Integer number = numbers.get(pod.get("spec", "nodeName").text());
      if (number != null && !Pods.isFinished(pod)) {
        take(Resources.ofPod(pod), number, taken);
      }
    }
    return less(taken);
  }

  /** Enters one pod's requests into a table of what is taken on each node. */
  void take(Resources requests, int node, Map<String, long[]> taken) {
    requests
        .amounts()
        .forEach(
            (resource, amount) ->
                taken.computeIfAbsent(resource, unused -> new long[size])[node] +=
                    Amounts.of(resource, amount));
    taken.computeIfAbsent("pods", unused -> new long[size])[node]++;
  }

  Nodes less(Map<String, long[]> taken) {
    Map<String, long[]> left = new HashMap<>(allocatable);
    taken.forEach(
        (resource, amounts) ->
            left.computeIfPresent(
                resource,
                (unused, whole) ->
                    IntStream.range(0, size)
                        .mapToLong(node -> Math.max(0, whole[node] - amounts[node]))
                        .toArray()));
    return new Nodes(names, labels, taints, left, boundless, size, withheld);
  }

  /** Without the nodes that are cordoned or unwell, and the devices that have failed. */
  public Nodes inService() {
    return less(withheld);
  }

  Map<String, Integer> numbersByName() {
    Map<String, Integer> numbers = numbersByName;
    if (numbers == null) {
      numbers = new HashMap<>();
      int[] codes = names.codes(size);
      for (int node = 0; node < size; node++) {
        numbers.put(names.values().get(codes[node]), node);
      }
      numbersByName = numbers;
    }
    return numbers;
  }
}
