package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.text.Plural;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Upper bounds on what each region holds of some pods. Each bound is sound by itself, so failing
 * any one is a proof.
 */
final class Bounds {
  /** Up to so many kinds of pod, every choice among them is tried. */
  private static final int MOST_FOR_EVERY_SUBSET = 4;

  /** Pods that ask the same of a node. */
  record Alike(PodFit fit, long needed, long available) {}

  /**
   * @param of the pods that it is about
   * @param needs what they need in words, such as "32 nvidia.com/gpu"
   * @param holds puts an amount of a region into words
   * @param at the field to blame, if it is not the number of pods
   */
  record Bound(
      List<Alike> of,
      long needed,
      IntToLongFunction byRegion,
      Supplier<String> needs,
      LongFunction<String> holds,
      Field at) {}

  private final Nodes nodes;
  private final Regions regions;
  private final Predicate<Bound> holds;

  private Bounds(Nodes nodes, Regions regions, Predicate<Bound> holds) {
    this.nodes = nodes;
    this.regions = regions;
    this.holds = holds;
  }

  /**
   * Shows the bounds to {@code holds} until it turns one down, those that make the plainest message
   * first.
   */
  static boolean test(
      List<Alike> all, long minimum, Nodes nodes, Regions regions, Predicate<Bound> holds) {
    Bounds bounds = new Bounds(nodes, regions, holds);
    List<Alike> needed = Lists.filter(all, pods -> pods.needed() > 0);
    boolean passed =
        Lists.all(subsets(needed), subset -> bounds.test(subset, Lists.sum(subset, Alike::needed)));
    return passed
        && (minimum <= Lists.sum(needed, Alike::needed)
            || (bounds.test(all, minimum) && bounds.testWhatIsAvailable(all, minimum)));
  }

  /** All together first, since that is how the user thinks of them. */
  private static List<List<Alike>> subsets(List<Alike> all) {
    if (all.size() > MOST_FOR_EVERY_SUBSET) {
      return Lists.concat(List.of(all), Lists.map(all, List::of));
    }
    List<List<Alike>> subsets = new ArrayList<>();
    for (int chosen = (1 << all.size()) - 1; chosen > 0; chosen--) {
      subsets.add(BitSet.valueOf(new long[] {chosen}).stream().mapToObj(all::get).toList());
    }
    return subsets;
  }

  private boolean test(List<Alike> pods, long count) {
    // The usual case on a large cluster: each kind of pod alone has room for so many, so no sum
    // over the nodes can fall short.
    if (regions.count() == 1 && Lists.all(pods, each -> each.fit().room() >= count)) {
      return testConsumptions(pods, count, use -> use.total() < Amounts.times(use.each(), count))
          && testTerms(pods, count);
    }
    return testConsumptions(pods, count, use -> true)
        && testTerms(pods, count)
        && holds.test(inPods(pods, count, regions.sums(slots(pods)), "", Field.ABSENT));
  }

  /** How many of these pods, in any mix, each node holds at most. */
  private long[] slots(List<Alike> pods) {
    if (pods.size() == 1) {
      return pods.get(0).fit().slots();
    }
    long[] slots = new long[nodes.size()];
    for (Alike each : pods) {
      nodes.spendOnPass();
      long[] own = each.fit().slots();
      for (int node = 0; node < slots.length; node++) {
        slots[node] += Math.min(own[node], each.available());
      }
    }
    for (Consumption use : pods.get(0).fit().consumptions()) {
      long least = leastOf(use.key(), pods);
      if (least > 0) {
        nodes.spendOnPass();
        use.limit(slots, least);
      }
    }
    return slots;
  }

  private static long leastOf(String key, List<Alike> pods) {
    return pods.stream().mapToLong(each -> amountOf(key, each)).min().orElse(0);
  }

  private static long amountOf(String key, Alike pods) {
    return pods.fit().consumption(key).map(Consumption::each).orElse(0L);
  }

  private boolean testConsumptions(
      List<Alike> pods, long count, Predicate<Consumption> mayFallShort) {
    Map<String, Consumption> uses = new LinkedHashMap<>();
    pods.forEach(
        each ->
            Lists.filter(each.fit().consumptions(), mayFallShort)
                .forEach(use -> uses.putIfAbsent(use.key(), use)));
    return Lists.all(List.copyOf(uses.values()), use -> holds.test(of(use, pods, count)));
  }

  /**
   * What the pods need of one supply, against what they can use of it on the nodes that are open to
   * them.
   */
  private Bound of(Consumption use, List<Alike> pods, long count) {
    long needed = Amounts.times(leastOf(use.key(), pods), count - Lists.sum(pods, Alike::needed));
    long[] usable = new long[nodes.size()];
    for (Alike each : pods) {
      nodes.spendOnPass();
      long amount = amountOf(use.key(), each);
      needed = Amounts.plus(needed, Amounts.times(amount, each.needed()));
      use.addWholeShares(usable, each.fit().eligible(), amount);
    }
    long[] sums = regions.sums(usable);
    long total = needed;
    return new Bound(
        pods,
        total,
        region -> Math.min(sums[region], use.total()),
        () -> use.describe(total),
        use::number,
        use.type() == Consumption.Type.PORT ? use.at() : Field.ABSENT);
  }

  private boolean testTerms(List<Alike> pods, long count) {
    List<PodTerms> terms = Lists.map(pods, each -> each.fit().terms());
    for (Field term :
        pods.stream().flatMap(each -> each.fit().terms().antiAffinity().stream()).toList()) {
      String key = term.get("topologyKey").text();
      if (allAvoidEachOther(pods, key)
          && !holds.test(
              inPods(
                  pods,
                  count,
                  regions.sums(slots(pods), nodes.label(key), 1),
                  ", which its anti-affinity puts on different values of " + key,
                  term))) {
        return false;
      }
    }
    for (Field spread : pods.size() == 1 ? terms.get(0).spread() : List.<Field>of()) {
      String key = spread.get("topologyKey").text();
      long skew = spread.get("maxSkew").numberOr(Long.MAX_VALUE);
      if (terms.get(0).selects(spread, terms.get(0))
          && hasTooFewDomains(spread, pods.get(0).fit())
          && !holds.test(
              inPods(
                  pods,
                  count,
                  regions.sums(slots(pods), nodes.label(key), skew),
                  ", at most %d for each value of %s while there are fewer than minDomains"
                      .formatted(skew, key),
                  spread))) {
        return false;
      }
    }
    return true;
  }

  /** The scheduler honours anti-affinity both ways, so one pod of a pair is enough to state it. */
  private static boolean allAvoidEachOther(List<Alike> pods, String key) {
    return Lists.all(
        pods,
        one ->
            Lists.all(
                pods,
                other ->
                    (one.equals(other) && one.available() == 1)
                        || one.fit().terms().avoids(other.fit().terms(), key)
                        || other.fit().terms().avoids(one.fit().terms(), key)));
  }

  private boolean hasTooFewDomains(Field spread, PodFit fit) {
    int[] domainOf = nodes.label(spread.get("topologyKey").text()).codes(nodes.size());
    BitSet counted = spread.get("nodeAffinityPolicy").is("Ignore") ? nodes.all() : fit.selected();
    BitSet domains = new BitSet();
    counted.stream()
        .map(node -> domainOf[node])
        .filter(domain -> domain != Column.NO_VALUE)
        .forEach(domains::set);
    return domains.cardinality() < spread.get("minDomains").numberOr(1);
  }

  /** Room for one kind of pod is of no use beyond the pods that there are of it. */
  private boolean testWhatIsAvailable(List<Alike> all, long minimum) {
    long[] sums = new long[regions.count()];
    for (Alike pods : all) {
      long[] own = regions.sums(pods.fit().slots());
      Arrays.setAll(sums, region -> sums[region] + Math.min(own[region], pods.available()));
    }
    return holds.test(inPods(all, minimum, sums, "", Field.ABSENT));
  }

  private static Bound inPods(List<Alike> pods, long count, long[] sums, String detail, Field at) {
    return new Bound(
        pods,
        count,
        region -> sums[region],
        () -> Plural.of(count, "pod") + detail,
        Long::toString,
        at);
  }
}
