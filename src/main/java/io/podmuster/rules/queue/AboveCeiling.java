package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Quantity;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.Packing;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

final class AboveCeiling extends KueueRule {
  AboveCeiling() {
    super(
        "queue.above-ceiling",
        "The workload needs more than its queue could offer in an empty cluster, with all that it may borrow. It looks like an ordinary wait, and never ends.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    for (Packing.Shortfall shortfall : queued.fit().shortfalls()) {
      Field queue = queued.clusterQueue().found().orElseThrow();
      boolean blocks = queue.get("spec", "queueingStrategy").is("StrictFIFO");
      report.add(
          queued.label(),
          describe(shortfall, queued)
              + (blocks
                  ? " Kueue will never admit it, and under StrictFIFO it blocks the workloads behind it."
                  : " Kueue will never admit it."),
          "Ask for less, name a larger queue, or ask an administrator to raise the quota of ClusterQueue %s."
              .formatted(queued.clusterQueueName()));
    }
  }

  private static String describe(Packing.Shortfall shortfall, Queued queued) {
    Demand demand = queued.demand();
    List<Packing.Gap> gaps = shortfall.gaps();
    if (gaps.isEmpty()) {
      return "%s fits no choice of flavors in queue %s: each pod set takes all its pods from one flavor, and no flavor can hold what is left."
          .formatted(demand.noun(), queued.name());
    }
    String whose =
        shortfall.role().isEmpty() || demand.parts().size() == 1 ? "" : " for " + shortfall.role();
    Packing.Gap best = gaps.stream().max(Comparator.comparing(Packing.Gap::most)).orElseThrow();
    if (gaps.stream().allMatch(gap -> gap.resource().equals(best.resource()))) {
      String where =
          gaps.size() > 1
              ? "in one flavor ("
                  + gaps.stream()
                      .map(gap -> gap.flavors().get(0) + ": " + most(gap))
                      .collect(Collectors.joining(", "))
                  + ")"
              : (best.flavors().size() > 1 ? "(flavors " : "(flavor ")
                  + String.join(", ", best.flavors())
                  + ")";
      return "%s needs %s%s; queue %s can never offer more than %s %s."
          .formatted(demand.noun(), need(best), whose, queued.name(), most(best), where);
    }
    return "%s needs more%s than any one flavor of queue %s can ever offer: %s."
        .formatted(
            demand.noun(),
            whose,
            queued.name(),
            gaps.stream()
                .map(
                    gap ->
                        "%s, and %s has at most %s"
                            .formatted(need(gap), gap.flavors().get(0), most(gap)))
                .collect(Collectors.joining("; ")));
  }

  private static String need(Packing.Gap gap) {
    return Quantity.format(gap.resource(), gap.need()) + " " + gap.resource();
  }

  private static String most(Packing.Gap gap) {
    return Quantity.format(gap.resource(), gap.most());
  }
}
