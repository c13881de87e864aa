package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Placement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Which of a ClusterQueue's flavors a pod set may take. One that cannot be read is open to all. */
public final class Flavors {
  private final ClusterView cluster;
  private final Map<String, Lookup> byName = new LinkedHashMap<>();
  private final boolean hasPlainFlavor;

  public Flavors(Field clusterQueue, ClusterView cluster) {
    this.cluster = cluster;
    for (Field group : clusterQueue.get("spec", "resourceGroups").items()) {
      namesIn(group)
          .forEach(name -> byName.put(name, cluster.get(Kinds.RESOURCE_FLAVOR, "", name)));
    }
    hasPlainFlavor =
        Lists.any(
            List.copyOf(byName.values()),
            each -> each.found().filter(flavor -> topologyOf(flavor).isEmpty()).isPresent());
  }

  /**
   * Why a flavor is closed to a pod set.
   *
   * @param at the template's field to change
   * @param because a clause that starts with the flavor's name
   */
  public record Refusal(Field at, String because) {}

  static List<String> namesIn(Field resourceGroup) {
    return Lists.map(resourceGroup.get("flavors").items(), flavor -> flavor.get("name").text());
  }

  /** The flavors and topologies that the queue needs and that do not exist, as "Kind name". */
  public List<String> missing() {
    List<String> missing = new ArrayList<>();
    byName.forEach(
        (name, flavor) -> {
          String topology = flavor.found().map(Flavors::topologyOf).orElse("");
          if (flavor.isAbsent()) {
            missing.add(Kinds.RESOURCE_FLAVOR + " " + name);
          } else if (!topology.isEmpty() && cluster.get(Kinds.TOPOLOGY, "", topology).isAbsent()) {
            missing.add(Kinds.TOPOLOGY + " " + topology);
          }
        });
    return missing;
  }

  /**
   * @param needsTopology whether the pod asks for a topology, and itself requests a resource of the
   *     flavor's group
   */
  Optional<Refusal> refusal(String name, Field template, boolean needsTopology) {
    Field flavor = byName.getOrDefault(name, new Lookup.Absent()).found().orElse(null);
    if (flavor == null) {
      return Optional.empty();
    }
    Field spec = flavor.get("spec");
    Field own = template.get("spec", "tolerations");
    List<Field> tolerations = new ArrayList<>(own.items());
    tolerations.addAll(spec.get("tolerations").items());
    Map<String, String> labels = new TreeMap<>();
    spec.get("nodeLabels").entries().forEach((key, value) -> labels.put(key, value.text()));
    return Placement.mismatchWithLabels(template, labels)
        .map(
            at ->
                new Refusal(
                    at, "%s has node labels %s, which the pod rules out".formatted(name, labels)))
        .or(
            () ->
                Placement.untolerated(spec.get("nodeTaints").items(), tolerations)
                    .map(
                        taint ->
                            new Refusal(
                                own,
                                "%s has taint %s, which the pod does not tolerate"
                                    .formatted(name, taint))))
        .or(
            () ->
                topologyRefusal(flavor, template, needsTopology)
                    .map(
                        because ->
                            new Refusal(
                                template.get("metadata", "annotations"), name + " " + because)));
  }

  private Optional<String> topologyRefusal(Field flavor, Field template, boolean needsTopology) {
    TopologyRequest request = TopologyRequest.of(template);
    String topology = topologyOf(flavor);
    if (topology.isEmpty()) {
      return needsTopology
          ? Optional.of("has no topology, and the pod asks for one")
          : Optional.empty();
    }
    if (!request.asked()) {
      return hasPlainFlavor
          ? Optional.of("is only for pods that ask for a topology")
          : Optional.empty();
    }
    return cluster
        .get(Kinds.TOPOLOGY, "", topology)
        .found()
        .map(
            found ->
                found.get("spec", "levels").items().stream()
                    .map(level -> level.get("nodeLabel").text())
                    .toList())
        .flatMap(
            levels ->
                request.levels().stream()
                    .filter(level -> !levels.contains(level))
                    .findFirst()
                    .map(
                        level ->
                            "has no topology level %s, only %s"
                                .formatted(level, String.join(", ", levels))));
  }

  private static String topologyOf(Field flavor) {
    return flavor.get("spec", "topologyName").text();
  }
}
