package io.podmuster.kueue;

import io.podmuster.kube.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether any choice of flavors keeps the pod sets of one resource group within the ceilings. */
public final class Packing {
  /**
   * The search is exponential; real workloads end it after tens of comparisons with a quota. Beyond
   * this, which is well within a review's budget, it may fit.
   */
  private static final int MOST_COMPARISONS = 15_000;

  private final List<Item> items;
  private final QuotaTree quotas;
  private int comparisons;

  /** Pods that must all take the same one of {@code flavors}. */
  record Item(String role, Resources need, List<String> flavors) {}

  /** A need that is more than the queue can ever offer in the given flavors together. */
  public record Gap(String resource, BigDecimal need, BigDecimal most, List<String> flavors) {}

  /**
   * Why nothing fits.
   *
   * @param role the pod set that is too large by itself, with a gap for each flavor; else empty
   * @param gaps none if every total fits but the pod sets cannot be shared out among the flavors
   */
  public record Shortfall(String role, List<Gap> gaps) {}

  private Packing(List<Item> items, QuotaTree quotas) {
    this.items = items;
    this.quotas = quotas;
  }

  static Optional<Shortfall> shortfall(List<Item> items, QuotaTree quotas) {
    Packing packing = new Packing(items, quotas);
    return packing.place(0, new HashMap<>())
        ? Optional.empty()
        : packing.overall().or(packing::alone).or(() -> Optional.of(new Shortfall("", List.of())));
  }

  private boolean place(int next, Map<String, Resources> used) {
    if (next == items.size()) {
      return true;
    }
    Item item = items.get(next);
    for (String flavor : item.flavors()) {
      Resources before = used.getOrDefault(flavor, Resources.NONE);
      Resources after = before.plus(item.need());
      comparisons += after.amounts().size();
      if (comparisons > MOST_COMPARISONS) {
        return true;
      }
      if (exceeded(flavor, after).isEmpty()) {
        used.put(flavor, after);
        if (place(next + 1, used)) {
          return true;
        }
        used.put(flavor, before);
      }
    }
    return false;
  }

  /** The workload's total of a resource, against all the flavors that could supply it. */
  private Optional<Shortfall> overall() {
    Resources total = items.stream().map(Item::need).reduce(Resources.NONE, Resources::plus);
    for (String resource : scarcestFirst(total)) {
      List<String> flavors =
          items.stream()
              .filter(item -> item.need().get(resource).signum() > 0)
              .flatMap(item -> item.flavors().stream())
              .distinct()
              .toList();
      if (items.size() == 1 && flavors.size() > 1) {
        continue; // One pod set takes one flavor, so a sum would overstate what it can get.
      }
      BigDecimal need = total.get(resource);
      BigDecimal most =
          flavors.stream()
              .map(flavor -> quotas.ceiling(flavor, resource).orElse(need))
              .reduce(BigDecimal.ZERO, BigDecimal::add);
      if (need.compareTo(most) > 0) {
        return Optional.of(new Shortfall("", List.of(new Gap(resource, need, most, flavors))));
      }
    }
    return Optional.empty();
  }

  private Optional<Shortfall> alone() {
    for (Item item : items) {
      List<Gap> gaps = new ArrayList<>();
      for (String flavor : item.flavors()) {
        exceeded(flavor, item.need())
            .ifPresent(
                resource ->
                    gaps.add(
                        new Gap(
                            resource,
                            item.need().get(resource),
                            quotas.ceiling(flavor, resource).orElseThrow(),
                            List.of(flavor))));
      }
      if (gaps.size() == item.flavors().size()) {
        return Optional.of(new Shortfall(item.role(), gaps));
      }
    }
    return Optional.empty();
  }

  private Optional<String> exceeded(String flavor, Resources need) {
    Resources tooMuch =
        need.only(resource -> !quotas.canHold(flavor, resource, need.get(resource)));
    return tooMuch.isEmpty() ? Optional.empty() : Optional.of(scarcestFirst(tooMuch).get(0));
  }

  /** When several resources are short, the devices are what the user wants to hear of. */
  private static List<String> scarcestFirst(Resources need) {
    return need.amounts().keySet().stream()
        .sorted(Comparator.comparing(name -> !name.contains("/")))
        .toList();
  }
}
