package io.podmuster.model;

import io.podmuster.json.Work;
import io.podmuster.kube.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Divides a workload into leaf groups. */
public final class Gangs {

  private final RoleOrder waiting;

  public Gangs(Workload workload) {

    this.waiting = new RoleOrder(workload);
  }

  /**
   * The groups that Podmuster makes at a level, of the pod sets whose templates ask for that level.
   */
  public static List<Gang> at(Level level, Workload workload) {
    return at(level, workload, sets -> true);
  }

  private static List<Gang> at(Level level, Workload workload, Predicate<List<PodSet>> wanted) {
    List<PodSet> sets =
        Lists.filter(workload.members(), set -> Level.of(set.template()).orElse(null) == level);
    if (level == Level.EXISTING || sets.isEmpty()) {
      return List.of();
    }
    // The controller lowers the minimum for a rollout.
    sets =
        Lists.map(
            sets,
            set ->
                set.order().filter(StartOrder::onlyInRollouts).isPresent()
                    ? set.withOrder(Optional.empty())
                    : set);
    boolean perReplica = workload.runner().isPerReplica(level);
    boolean perRole = workload.runner().isPerRole(level);
    Map<String, List<PodSet>> byRole = new LinkedHashMap<>();
    for (PodSet set : sets) {
      byRole.computeIfAbsent(perRole ? set.roleLabel() : "", unused -> new ArrayList<>()).add(set);
    }
    byRole.values().removeIf(wanted.negate());
    RoleOrder waiting = new RoleOrder(workload);
    List<Gang> gangs = new ArrayList<>(byRole.size());
    byRole.forEach((role, own) -> gangs.add(of(role, own, perReplica, waiting.among(own))));
    return gangs;
  }

  /** The group of a pod with this role. */
  public static Optional<Gang> holding(String role, Level level, Workload workload) {
    return at(level, workload, sets -> Lists.any(sets, set -> set.role().equals(role))).stream()
        .findFirst();
  }

  /** One group of the given pod sets, whoever makes it: of one replica of each, or of all. */
  public static Gang of(List<PodSet> sets, boolean perReplica, Workload workload) {
    return new Gangs(workload).of(sets, perReplica);
  }

  /** The same, for a caller that makes many groups of one workload. */
  public Gang of(List<PodSet> sets, boolean perReplica) {
    return of("", sets, perReplica, waiting.among(sets));
  }

  private static Gang of(String role, List<PodSet> sets, boolean perReplica, Set<String> waiting) {
    Work.spend(10L * sets.size());
    List<Gang.Part> parts = new ArrayList<>();
    for (PodSet set : sets) {
      long replicas = perReplica ? 1 : set.replicas().value();
      long atOnce =
          waiting.contains(set.role())
              ? 0
              : set.order().map(StartOrder::atOnce).orElse(Long.MAX_VALUE);
      long pods = perReplica ? set.count().value() : set.total();
      long firstWave = Math.min(pods, Math.min(set.count().value(), atOnce) * replicas);
      parts.add(new Gang.Part(set, pods, firstWave, Math.min(firstWave, set.least())));
    }
    if (Lists.sum(parts, Gang.Part::needed) == 0) {
      // A group of optional pods alone starts with one replica, which may have several hosts.
      for (int i = 0; i < parts.size(); i++) {
        Gang.Part part = parts.get(i);
        if (part.firstWave() > 0) {
          long replica = Math.min(part.firstWave(), part.podSet().hostGroups().size());
          parts.set(i, new Gang.Part(part.podSet(), part.pods(), part.firstWave(), replica));
          break;
        }
      }
    }

    return new Gang(role, parts);
  }
}
