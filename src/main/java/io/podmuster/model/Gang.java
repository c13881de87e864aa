package io.podmuster.model;

import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * The shape of a leaf group. Under a per-replica level, all replicas' groups share one shape.
 *
 * @param role the one role in the group; empty if it holds every role
 * @param parts the pod sets in the group, in rank order
 */
public record Gang(String role, List<Part> parts) {

  public Gang {
    parts = List.copyOf(parts);
  }

  /**
   * One pod set's share of the group.
   *
   * @param pods how many of its pods belong to the group
   * @param firstWave how many of those are created before any member is scheduled
   * @param needed how many of the first wave the workload cannot start without; fewer if elastic
   */
  public record Part(PodSet podSet, long pods, long firstWave, long needed) {
    public Part(PodSet podSet, long pods, long firstWave) {
      this(podSet, pods, firstWave, firstWave);
    }

    /** Whether it is the one pod that the others cannot run without. */
    public boolean isHead() {
      return pods == 1 && Roles.leads(podSet.role());
    }

    /** Whether some of its pods are created only after a member has been scheduled. */
    public boolean comesLater() {
      return firstWave < pods && podSet.order().isPresent();
    }
  }

  public long size() {
    return Lists.sum(parts, Part::pods);
  }

  /** The most that a minimum can be: the pods that exist before any member is scheduled. */
  public long firstWave() {
    return Lists.sum(parts, Part::firstWave);
  }

  /** The pods of the first wave that are of some sets. */
  public long firstWaveOf(Predicate<PodSet> sets) {
    return Lists.sum(parts, part -> sets.test(part.podSet()) ? part.firstWave() : 0);
  }

  /** The start order that makes the first wave smaller than the group, if one does. */
  public Optional<StartOrder> cutShortBy() {
    return Lists.first(parts, Part::comesLater).flatMap(part -> part.podSet().order());
  }

  /** The first {@code min-count} annotation on the group's templates; absent if there is none. */
  public Field minCount() {
    for (Part part : parts) {
      Field stated = part.podSet().template().annotation(Keys.MIN_COUNT);
      if (stated.isPresent()) {
        return stated;
      }
    }
    return Field.ABSENT;
  }

  /**
   * The PodGroup's minimum: {@code min-count} if given, else the pods needed to start; never above
   * the first wave, and at least 1.
   */
  public long minimum() {
    return minimum(minCount().numberInText().orElse(0));
  }

  /**
   * @param asked the {@code min-count}; below 1 if there is none
   */
  public long minimum(long asked) {

    long wanted = asked >= 1 ? asked : Lists.sum(parts, Part::needed);
    return Math.max(1, Math.min(wanted, Math.min(firstWave(), Integer.MAX_VALUE)));
  }

  /**
   * How many of {@code minimum} pods each part must supply, in the order of the parts. A minimum
   * below what the roles need says that any pods will do, as long as the head is among them.
   */
  public List<Long> shares(long minimum) {
    if (minimum >= Lists.sum(parts, Part::needed)) {
      return Lists.map(parts, Part::needed);
    }
    Part head = Lists.first(parts, part -> part.needed() == 1 && part.isHead()).orElse(null);
    return Lists.map(parts, part -> minimum > 0 && part.equals(head) ? 1L : 0L);
  }

  /**
   * The minimum for a scheduler that only counts pods. To it any pod is as good as another, so only
   * all pods together are sure to include each role's share, and no part of a multi-host replica.
   */
  public long minimumByCount(long minimum) {
    if (minCount().isPresent() || minimum != Lists.sum(parts, Part::needed)) {
      return minimum;
    }
    long sure = minimum;
    for (Part part : parts) {
      if (part.firstWave() > 0 && part.podSet().hostGroups().size() > 1) {
        sure = firstWave();
      } else if (part.needed() > 0) {
        sure = Math.max(sure, firstWave() - part.firstWave() + part.needed());
      }
    }
    return Math.min(sure, Integer.MAX_VALUE);
  }

  /**
   * What {@code minimum} pods of the first wave request: each part's share, and for the rest the
   * pods that ask least of each resource, so that the figure never holds back a group that fits.
   */
  public Resources minResources(long minimum) {
    return minResources(minimum, set -> Resources.ofPod(set.template()));
  }

  /** The same, for a caller that knows better than the template what a set's pods request. */
  public Resources minResources(long minimum, Function<PodSet, Resources> requests) {
    List<Long> shares = shares(minimum);
    Resources needed = Resources.NONE;
    List<Spare> spares = new ArrayList<>(parts.size());
    for (int i = 0; i < parts.size(); i++) {
      Resources each = requests.apply(parts.get(i).podSet());
      needed = needed.plus(each.times(shares.get(i)));
      spares.add(new Spare(each, parts.get(i).firstWave() - shares.get(i)));
    }
    Resources total = needed.plus(least(spares, minimum - Lists.sum(shares, Long::longValue)));
    return total.only(name -> total.get(name).signum() > 0);
  }

  /**
   * A minimum that is fixed for the workload's life: {@code min-count}, else the one that it
   * states, else all pods.
   */
  public long quorum(long stated) {
    return LongStream.of(minCount().numberInText().orElse(0), stated, firstWave())
        .filter(count -> count > 0)
        .findFirst()
        .orElse(1);
  }

  /** What the group reserves at some time: for its start, or for a role that comes later. */
  public Resources largestMinResources() {
    Resources largest = minResources(minimum());
    for (Part part : parts) {
      if (part.firstWave() == 0 && part.comesLater() && minCount().isAbsent()) {
        largest = largest.max(Resources.ofPod(part.podSet().template()).times(part.pods()));
      }
    }
    return largest;
  }

  private record Spare(Resources each, long pods) {}

  private static Resources least(List<Spare> spares, long pods) {
    if (pods <= 0) {
      return Resources.NONE;
    }

    SortedMap<String, BigDecimal> totals = new TreeMap<>();
    for (String name :
        spares.stream()
            .flatMap(spare -> spare.each().amounts().keySet().stream())
            .distinct()
            .toList()) {
      Work.spend(20L * spares.size());
      long left = pods;
      BigDecimal total = BigDecimal.ZERO;
      for (Spare spare :
          spares.stream().sorted(Comparator.comparing(spare -> spare.each().get(name))).toList()) {
        long taken = Math.min(left, spare.pods());
        total = total.add(spare.each().get(name).multiply(BigDecimal.valueOf(taken)));
        left -= taken;
      }
      totals.put(name, total);
    }

    return Resources.copyOf(totals);
  }
}
