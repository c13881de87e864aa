package io.podmuster.gate.plan;

import io.podmuster.fit.Nodes;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Overview;
import io.podmuster.kube.Pods;
import io.podmuster.model.Topology;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Tells users when a group is not, or will not be, within the domain that it asked for. A scheduler
 * can ignore that without a word.
 */
final class TopologyNotices {
  private static final int MOST_NAMED = 4;

  /** An active pod that has a node, and must stay within one value of a label. */
  record Placed(String role, String key, String node) {
    static Optional<Placed> of(Field pod) {
      String key =
          Pods.hasNode(pod) && SiblingPods.isActive(pod) ? Topology.of(pod).required() : "";
      return key.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Placed(pod.label(Keys.ROLE).text(), key, pod.get("spec", "nodeName").text()));
    }
  }

  private TopologyNotices() {}

  static List<Action> of(GroupSnapshot snapshot, GroupPlan plan, Field group) {
    List<Field> about = List.of(plan.owner().or(group));
    String title = snapshot.key().describe();
    return snapshot
        .roster()
        .provider()
        .lostTopology(group)
        .map(
            why ->
                new Action.Notice(
                    about,
                    Reason.TOPOLOGY_DROPPED,
                    "The pods of %s may be placed anywhere: %s.".formatted(title, why)))
        .or(
            () ->
                scattered(snapshot, plan)
                    .map(
                        where ->
                            new Action.Notice(
                                about,
                                Reason.ACROSS_DOMAINS,
                                "The pods of %s should share one value of %s. Check that the scheduler's topology plugin is on, and recreate them."
                                    .formatted(title, where))))
        .<List<Action>>map(List::of)
        .orElse(List.of());
  }

  private static Optional<String> scattered(GroupSnapshot snapshot, GroupPlan plan) {
    Collection<Placed> pods = snapshot.roster().confined();
    Nodes nodes =
        pods.size() < 2
            ? null
            : snapshot.cluster().overview(Nodes.OVERVIEW).map(Overview.Seen::value).orElse(null);
    if (nodes == null) {
      return Optional.empty();
    }
    boolean together = !Topology.of(plan.gang()).required().isEmpty();
    Map<List<String>, NavigableSet<String>> domains = new HashMap<>();
    for (Placed pod : pods) {
      nodes
          .labelOf(pod.node(), pod.key())
          .ifPresent(
              domains.computeIfAbsent(
                      List.of(pod.key(), together ? "" : pod.role()), unused -> new TreeSet<>())
                  ::add);
    }
    return domains.entrySet().stream()
        .filter(each -> each.getValue().size() > 1)
        .map(
            each ->
                "%s, and are in %d: %s"
                    .formatted(
                        each.getKey().get(0),
                        each.getValue().size(),
                        each.getValue().stream()
                            .limit(MOST_NAMED)
                            .collect(Collectors.joining(", "))))
        .sorted()
        .findFirst();
  }
}
