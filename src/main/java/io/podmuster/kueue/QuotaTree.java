package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Quantity;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The most that a ClusterQueue can ever use: its own quota, and all that its cohorts may lend. */
public final class QuotaTree {
  private final Field queue;
  private final ClusterView cluster;

  /** From the queue up to its root. A cohort without an object has an absent one. */
  private final List<Node> path = new ArrayList<>();

  private final Map<List<String>, Optional<BigDecimal>> ceilings = new HashMap<>();
  private final Map<List<String>, BigDecimal> nominals = new HashMap<>();
  private boolean cyclic;
  private boolean rootKnown = true;
  private @Nullable List<Node> members;

  /**
   * @param cohort the node's own name if it is a cohort; else empty
   */
  private record Node(String cohort, Field object) {
    String parent() {
      Field spec = object.get("spec");
      return cohort.isEmpty()
          ? spec.get("cohortName").or(spec.get("cohort")).text()
          : spec.get("parentName").text();
    }
  }

  public QuotaTree(Field clusterQueue, ClusterView cluster) {
    this.queue = clusterQueue;
    this.cluster = cluster;
    Set<String> seen = new HashSet<>();
    Node node = new Node("", clusterQueue);
    path.add(node);
    while (!node.parent().isEmpty() && !cyclic) {
      String name = node.parent();
      Lookup cohort = cluster.get(Kinds.COHORT, "", name);
      cyclic = !seen.add(name);
      rootKnown = !(cohort instanceof Lookup.Unknown);
      node = new Node(name, cohort.found().orElse(Field.ABSENT));
      path.add(node);
    }
  }

  /** The cohorts above the queue, the nearest first. In a cycle the last repeats an earlier one. */
  public List<String> cohorts() {
    return path.stream().skip(1).map(Node::cohort).toList();
  }

  public boolean hasCycle() {
    return cyclic;
  }

  public BigDecimal nominal(String flavor, String resource) {
    return nominals.computeIfAbsent(
        List.of(flavor, resource),
        unused -> amount(quota(queue, flavor, resource), "nominalQuota").orElse(BigDecimal.ZERO));
  }

  /** Whether the queue could ever hold this much. If that cannot be known, it could. */
  boolean canHold(String flavor, String resource, BigDecimal need) {
    // Most workloads fit the queue's own quota, which spares reading the rest of the tree.
    return need.compareTo(nominal(flavor, resource)) <= 0
        || ceiling(flavor, resource).map(most -> need.compareTo(most) <= 0).orElse(true);
  }

  /** Empty if the tree cannot be read and no borrowing limit bounds the queue. */
  public Optional<BigDecimal> ceiling(String flavor, String resource) {
    return ceilings.computeIfAbsent(List.of(flavor, resource), unused -> compute(flavor, resource));
  }

  private Optional<BigDecimal> compute(String flavor, String resource) {
    BigDecimal nominal = nominal(flavor, resource);
    if (path.size() == 1) {
      return Optional.of(nominal);
    }
    if (members().isEmpty()) {
      return amount(quota(queue, flavor, resource), "borrowingLimit").map(nominal::add);
    }
    Map<String, BigDecimal> lentTo = new HashMap<>();
    for (Node node : members()) {
      Field quota = quota(node.object(), flavor, resource);
      lentTo.merge(node.parent(), lent(quota, total(node, quota, lentTo)), BigDecimal::add);
    }
    Node root = path.get(path.size() - 1);
    BigDecimal ceiling = total(root, quota(root.object(), flavor, resource), lentTo);
    for (int i = path.size() - 2; i >= 0; i--) {
      Field quota = quota(path.get(i).object(), flavor, resource);
      BigDecimal total = total(path.get(i), quota, lentTo);
      BigDecimal reachable = total.subtract(lent(quota, total)).add(ceiling);
      ceiling =
          amount(quota, "borrowingLimit")
              .map(limit -> reachable.min(total.add(limit)))
              .orElse(reachable);
    }
    return Optional.of(ceiling);
  }

  private static BigDecimal total(Node node, Field quota, Map<String, BigDecimal> lentTo) {
    return amount(quota, "nominalQuota")
        .orElse(BigDecimal.ZERO)
        .add(lentTo.getOrDefault(node.cohort(), BigDecimal.ZERO));
  }

  private static BigDecimal lent(Field quota, BigDecimal total) {
    return amount(quota, "lendingLimit").map(total::min).orElse(total);
  }

  /** Every node below the root, each before its parent; none if they cannot all be known. */
  private List<Node> members() {
    if (members == null) {
      members = cyclic || !rootKnown ? List.of() : readMembers();
    }
    return members;
  }

  private List<Node> readMembers() {
    Optional<List<Field>> queues = cluster.list(Kinds.CLUSTER_QUEUE, "");
    Optional<List<Field>> cohorts = cluster.list(Kinds.COHORT, "");
    if (queues.isEmpty() || cohorts.isEmpty()) {
      return List.of();
    }
    Map<String, List<Node>> children =
        Stream.concat(
                queues.get().stream().map(each -> new Node("", each)),
                cohorts.get().stream().map(each -> new Node(Meta.name(each), each)))
            .filter(node -> !node.parent().isEmpty())
            .collect(Collectors.groupingBy(Node::parent, HashMap::new, Collectors.toList()));
    List<Node> nodes = new ArrayList<>(List.of(path.get(path.size() - 1)));
    for (int i = 0; i < nodes.size(); i++) {
      List<Node> below = children.remove(nodes.get(i).cohort());
      if (below != null) {
        nodes.addAll(below);
      }
    }
    nodes.remove(0);
    Collections.reverse(nodes);
    return nodes;
  }

  private static Field quota(Field owner, String flavor, String resource) {
    for (Field group : owner.get("spec", "resourceGroups").items()) {
      Optional<Field> quota =
          group.get("flavors").named(flavor).flatMap(each -> each.get("resources").named(resource));
      if (quota.isPresent()) {
        return quota.get();
      }
    }
    return Field.ABSENT;
  }

  private static Optional<BigDecimal> amount(Field quota, String key) {
    return Quantity.of(quota.get(key))
        .map(amount -> Charges.rounded(quota.get("name").text(), amount));
  }
}
