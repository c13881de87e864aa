package io.podmuster.fit;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import io.podmuster.kube.Placement;
import io.podmuster.kube.Resources;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The DaemonSets of all namespaces, whose pods take a part of each node before any workload does.
 */
public final class Daemons {
  public static final Overview<Daemons> OVERVIEW =
      new Overview<>(Kinds.DAEMON_SET, Daemons.class, Daemons::new);

  private record Daemon(JsonNode template, boolean critical) {}

  private record Left(Nodes whole, Nodes besideAll, Nodes besideCritical) {}

  /**
   * Anyone may create DaemonSets, and each is tried on every node. Leaving some out only raises the
   * bound.
   */
  private static final int MOST = 64;

  private final List<Daemon> daemons;
  private volatile @Nullable Left left;

  private Daemons(List<Field> objects) {
    daemons =
        objects.stream()
            .filter(
                set -> !Meta.isTerminating(set) && set.get("status", "numberReady").numberOr(1) > 0)
            .sorted(
                Comparator.comparing((Field set) -> !isCritical(set))
                    .thenComparing(Meta::namespace)
                    .thenComparing(Meta::name))
            .limit(MOST)
            .map(set -> new Daemon(set.get("spec", "template").node(), isCritical(set)))
            .toList();
  }

  private static boolean isCritical(Field set) {
    return set.get("spec", "template", "spec", "priorityClassName").text().startsWith("system-");
  }

  boolean isEmpty() {
    return daemons.isEmpty();
  }

  /**
   * @param mayPreempt whether the workload has a priority, with which it may displace all but the
   *     system's own
   */
  Nodes leave(Nodes whole, boolean mayPreempt) {
    Left known = left;
    if (known == null || !known.whole().equals(whole)) {
      known =
          Work.uncounted(
              () ->
                  new Left(
                      whole,
                      subtract(daemons, whole),
                      subtract(Lists.filter(daemons, Daemon::critical), whole)));
      left = known;
    }
    return mayPreempt ? known.besideCritical() : known.besideAll();
  }

  private static Nodes subtract(List<Daemon> daemons, Nodes nodes) {
    Map<String, long[]> taken = new HashMap<>();
    for (Daemon daemon : daemons) {
      Field template = Field.of(daemon.template());
      Field spec = template.get("spec");
      BitSet hosts = nodes.labelled(spec.get("nodeSelector"));
      Field affinity = Placement.requiredNodeAffinity(template);
      if (affinity.isPresent()) {
        hosts.and(nodes.matching(affinity));
      }
      List<Field> tolerations = spec.get("tolerations").items();
      hosts.and(
          nodes
              .taints()
              .where(
                  taints ->
                      Placement.untolerated(Field.of(taints).items(), tolerations).isEmpty()));
      Map<String, Long> requests = new HashMap<>(Map.of("pods", 1L));
      Resources.ofPod(template)
          .amounts()
          .forEach((resource, amount) -> requests.put(resource, Amounts.of(resource, amount)));
      // A daemon that is too large for a node never runs there.
      requests.forEach(
          (resource, amount) ->
              hosts.and(Consumption.atLeast(nodes.allocatable(resource), amount)));
      requests.forEach(
          (resource, amount) -> {
            long[] byNode = taken.computeIfAbsent(resource, unused -> new long[nodes.size()]);
            hosts.stream().forEach(node -> byNode[node] += amount);
          });
    }
    return nodes.less(taken);
  }

  /** A rollout changes a DaemonSet's status all the time, and nothing that counts here. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Daemons that && daemons.equals(that.daemons);
  }

  @Override
  public int hashCode() {
    return daemons.hashCode();
  }
}
