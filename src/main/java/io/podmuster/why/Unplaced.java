package io.podmuster.why;

import io.podmuster.fit.Need;
import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;

/** The pods of one group that have no node, as needs for the fit engine. */
record Unplaced(Group group, List<PodShape> shapes, WorkloadState snapshot) {
  /** Each is tried on every node. */
  private static final int MOST_GROUPS = 32;

  /** One for each kind of group. Those that hold nodes already come first. */
  static List<Unplaced> of(WorkloadState snapshot) {
    Set<Object> seen = new HashSet<>();
    return snapshot.groups().stream()
        .filter(group -> !group.unplaced().isEmpty())
        .sorted(Comparator.comparing(group -> group.placed().isEmpty()))
        .filter(
            group ->
                seen.add(
                    List.of(
                        group.atOnce(),
                        group.placed().size(),
                        group.active().size(),
                        PodState.of(group.unplaced().get(0)),
                        PodShape.demands(group.unplaced().get(0), snapshot))))
        .limit(MOST_GROUPS)
        .map(group -> new Unplaced(group, PodShape.of(group, snapshot), snapshot))
        .toList();
  }

  List<PodSet> waitingSets() {
    return shapes.stream().filter(shape -> shape.waiting() > 0).map(PodShape::set).toList();
  }

  /** The pods that the scheduler may place now. */
  List<Field> released() {
    return Lists.filter(group.unplaced(), pod -> PodState.of(pod) == PodState.UNSCHEDULED);
  }

  /** The gang with its running members; empty if it has its minimum, or has none. */
  Optional<Need> whole() {
    long minimum = Math.min(group.atOnce(), Lists.sum(shapes, PodShape::pods));
    if (minimum < 2 || minimum <= group.placed().size()) {
      return Optional.empty();
    }
    return Optional.of(
        Need.of("The gang", Need.Tie.GANG, parts(minimum, PodShape::pods, shape -> 0))
            .withMinimum(minimum));
  }

  /** The fewest waiting pods that the scheduler would place. */
  Need next() {
    long minimum =
        Math.min(
            Math.max(hostsOfAReplica(), group.atOnce() - group.placed().size()),
            Lists.sum(shapes, PodShape::waiting));
    return Need.of("The gang", Need.Tie.GANG, parts(minimum, PodShape::waiting, PodShape::placed))
        .withMinimum(minimum);
  }

  /** Some hosts of a replica are of no use without the others. */
  private long hostsOfAReplica() {
    return waitingSets().size() == 1
        ? snapshot
            .setOf(group.unplaced().get(0))
            .map(set -> Math.max(1, set.hostGroups().size()))
            .orElse(1L)
        : 1;
  }

  /**
   * Members beyond the minimum may stay behind, and may all be of one shape, unless a role has a
   * share.
   */
  private List<Need.Part> parts(
      long minimum, ToLongFunction<PodShape> available, ToLongFunction<PodShape> supplied) {
    long spare = Lists.sum(shapes, available) - minimum;
    Map<String, Long> shares = shares();
    return shapes.stream()
        .filter(shape -> available.applyAsLong(shape) > 0)
        .map(
            shape -> {
              long pods = available.applyAsLong(shape);
              long share =
                  shares.getOrDefault(shape.set().role(), 0L) - supplied.applyAsLong(shape);
              return new Need.Part(
                  shape.set(), Math.max(Math.max(0, pods - spare), Math.min(pods, share)), pods);
            })
        .toList();
  }

  /** What each role must supply. A role of several shapes, as in a rollout, may do so with any. */
  private Map<String, Long> shares() {
    Map<String, Long> shares = new HashMap<>();
    group
        .gang()
        .filter(unused -> group.succeeded() == 0)
        .ifPresent(
            gang -> {
              List<Long> each = gang.shares(group.atOnce());
              for (int i = 0; i < each.size(); i++) {
                shares.put(gang.parts().get(i).podSet().role(), each.get(i));
              }
            });
    Set<String> roles = new HashSet<>();
    shapes.stream()
        .map(shape -> shape.set().role())
        .filter(role -> !roles.add(role))
        .forEach(shares::remove);
    return shares;
  }

  /** The least that the next pods request together. */
  Resources nextRequests() {
    return next().least(set -> Resources.ofPod(set.template()));
  }

  /** Whether waiting is of no use where only the workload's own pods are in the way. */
  boolean ownPodsStay() {
    return snapshot.runsForEver() || group.needsMorePlaced(snapshot.runner());
  }

  /** Those own pods. A rollout's new group meets the pods of the old one. */
  List<Field> ownPlaced() {
    return snapshot.runsForEver()
        ? snapshot.groups().stream().flatMap(each -> each.placed().stream()).toList()
        : group.placed();
  }

  /** "the gang needs", "its last 2 members need" or "pod x needs". */
  String needs() {
    long pods = next().minimum();
    if (pods == 1) {
      return waitingSets().size() == 1
          ? PodShape.nameOf(waitingSets().get(0)) + " needs"
          : "the next pod needs";
    }
    return group.placed().isEmpty() ? "the gang needs" : "the gang's last " + pods + " pods need";
  }
}
