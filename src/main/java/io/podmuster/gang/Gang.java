package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Resources;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.StartOrder;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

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
  }

  public long size() {
    return Lists.sum(parts, Part::pods);
  }

  /** The most that a minimum can be: the pods that exist before any member is scheduled. */
  public long firstWave() {
    return Lists.sum(parts, Part::firstWave);
  }

  /** The start order that makes the first wave smaller than the group, if one does. */
  public Optional<StartOrder> cutShortBy() {
    return Lists.first(
            parts, part -> part.firstWave() < part.pods() && part.podSet().order().isPresent())
        .flatMap(part -> part.podSet().order());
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
    long asked = minCount().numberInText().orElse(0);
    long wanted = asked >= 1 ? asked : Lists.sum(parts, Part::needed);
    return Math.max(1, Math.min(wanted, Math.min(firstWave(), Integer.MAX_VALUE)));
  }

  /**
   * What {@code minimum} pods of the first wave request. Where any of them may make up the number,
   * each resource counts the pods that ask least, so the figure never holds back a group that fits.
   */
  public Resources minResources(long minimum) {
    record Share(Resources each, long pods) {}
    List<Share> shares =
        parts.stream()
            .map(part -> new Share(Resources.ofPod(part.podSet().template()), part.firstWave()))
            .toList();
    SortedMap<String, BigDecimal> totals = new TreeMap<>();
    for (String name :
        shares.stream()
            .flatMap(share -> share.each().amounts().keySet().stream())
            .distinct()
            .toList()) {
      long left = minimum;
      BigDecimal total = BigDecimal.ZERO;
      for (Share share :
          shares.stream().sorted(Comparator.comparing(share -> share.each().get(name))).toList()) {
        long taken = Math.min(left, share.pods());
        total = total.add(share.each().get(name).multiply(BigDecimal.valueOf(taken)));
        left -= taken;
      }
      if (total.signum() > 0) {
        totals.put(name, total);
      }
    }
    return Resources.copyOf(totals);
  }
}
