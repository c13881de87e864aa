package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.settings.KueueResources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What keeps a demand out of a ClusterQueue even when the cluster is empty. */
public record Fit(
    List<Uncovered> uncovered, List<Flavorless> flavorless, List<Packing.Shortfall> shortfalls) {
  /** The most pod sets that a Workload can have since Kueue 0.19. */
  public static final int MOST_POD_SETS = 18;

  private static final String PODS = "pods";

  /** A resource that the queue has no quota for. */
  public record Uncovered(Demand.Part part, String resource) {}

  /** A pod set to which every flavor of some resources is closed. */
  public record Flavorless(
      Demand.Part part, List<String> resources, List<Flavors.Refusal> refusals) {}

  private record Charged(Demand.Part part, Resources total) {}

  public static Fit of(
      Demand demand,
      Field clusterQueue,
      ClusterView cluster,
      String namespace,
      KueueResources settings) {
    Charges charges = new Charges(cluster, namespace, settings);
    List<Demand.Part> parts = demand.parts();
    List<Charged> sets =
        Lists.map(
            parts.subList(0, Math.min(parts.size(), MOST_POD_SETS)),
            part -> new Charged(part, charges.ofPod(part.template()).times(part.count())));
    Flavors flavors = new Flavors(clusterQueue, cluster);
    QuotaTree quotas = new QuotaTree(clusterQueue, cluster);
    List<Flavorless> flavorless = new ArrayList<>();
    List<Packing.Shortfall> shortfalls = new ArrayList<>();
    Set<String> covered = new HashSet<>();
    for (Field group : clusterQueue.get("spec", "resourceGroups").items()) {
      Set<String> resources =
          new HashSet<>(Lists.map(group.get("coveredResources").items(), Field::text));
      List<String> offered = Flavors.namesIn(group);
      covered.addAll(resources);
      List<Packing.Item> items = new ArrayList<>();
      for (List<Charged> joined : joined(sets)) {
        item(joined, offered, resources, flavors, flavorless).ifPresent(items::add);
      }
      Packing.shortfall(items, quotas).ifPresent(shortfalls::add);
    }
    boolean lenient = settings.quotaCheckStrategy() == KueueResources.QuotaCheck.IGNORE_UNDECLARED;
    return new Fit(lenient ? List.of() : uncovered(sets, covered), flavorless, shortfalls);
  }

  private static List<Uncovered> uncovered(List<Charged> sets, Set<String> covered) {
    List<Uncovered> uncovered = new ArrayList<>();
    for (Charged set : sets) {
      for (String resource : set.total().amounts().keySet()) {
        if (!covered.contains(resource)) {
          uncovered.add(new Uncovered(set.part(), resource));
        }
      }
    }
    return uncovered;
  }

  /** Pod sets with the same group name share their flavors. */
  private static Collection<List<Charged>> joined(List<Charged> sets) {
    Map<Object, List<Charged>> groups = new LinkedHashMap<>();
    for (int i = 0; i < sets.size(); i++) {
      String name = sets.get(i).part().template().annotation(TopologyRequest.GROUP_NAME).text();
      groups
          .computeIfAbsent(name.isEmpty() ? i : name, unused -> new ArrayList<>())
          .add(sets.get(i));
    }
    return groups.values();
  }

  /** Empty if the pods need nothing of the group, or can take none of its flavors. */
  private static Optional<Packing.Item> item(
      List<Charged> joined,
      List<String> offered,
      Set<String> resources,
      Flavors flavors,
      List<Flavorless> flavorless) {
    Resources total = Resources.of(PODS, Lists.sum(joined, set -> set.part().count()));
    for (Charged set : joined) {
      total = total.plus(set.total());
    }
    Resources need = total.only(resources::contains);
    if (need.isEmpty() || offered.isEmpty()) {
      return Optional.empty();
    }
    List<String> open = new ArrayList<>(offered);
    List<Flavors.Refusal> refusals = new ArrayList<>();
    for (Charged set : joined) {
      if (!set.part().own()) {
        continue;
      }
      Field template = set.part().template();
      boolean needsTopology =
          TopologyRequest.of(template).asked()
              && !Resources.ofPod(template).only(resources::contains).isEmpty();
      open.removeIf(
          flavor ->
              flavors.refusal(flavor, template, needsTopology).map(refusals::add).orElse(false));
      if (open.isEmpty()) {
        flavorless.add(new Flavorless(set.part(), List.copyOf(need.amounts().keySet()), refusals));
        return Optional.empty();
      }
    }
    String role = String.join(" with ", Lists.map(joined, set -> set.part().role()));
    return Optional.of(new Packing.Item(role, need, open));
  }
}
