package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.StoppedQueue;

/** Volcano's cases of rules that it does not own. */
public final class VolcanoCases {
  private VolcanoCases() {}

  static void checkGroup(Subject subject, Report report) {
    if (subject.workload().is(Volcano.POD_GROUP)) {
      Field spec = subject.workload().spec();
      checkTiers(spec, report);
      spec.get("subGroupPolicy").items().forEach(subGroup -> checkTiers(subGroup, report));
    }
  }

  /** For a PodGroup's spec, or what becomes one. */
  public static void checkTiers(Field holder, Report report) {
    Field topology = holder.get("networkTopology");
    if (topology.get("highestTierAllowed").isPresent()
        && !topology.get("highestTierName").text().isEmpty()) {
      report.add(
          topology,
          "Both highestTierAllowed and highestTierName are set, so Volcano will refuse the PodGroup.",
          "Remove one of them.");
    }
  }

  static void checkQueueExists(Subject subject, Report report) {
    for (VolcanoUses.Use use : VolcanoUses.of(subject)) {
      if (use.isMissing()) {
        report.add(
            use.at(),
            "There is no Volcano queue \"%s\", so Volcano will refuse or ignore the PodGroup and no pod will start."
                .formatted(use.name()),
            NearNames.didYouMean(use.name(), Volcano.QUEUE, subject)
                + "Name a queue that exists, or ask an administrator to create this one.");
      }
    }
  }

  static void checkQueueIsOpen(Subject subject, Report report) {
    for (VolcanoUses.Use use : VolcanoUses.of(subject)) {
      String state = use.queue().found().orElse(Field.ABSENT).get("status", "state").textOr("Open");
      if (!state.equals("Open")) {
        report.add(
            use.at(),
            "Volcano queue %s is in state %s, so it takes no new PodGroup for now."
                .formatted(use.name(), state),
            StoppedQueue.FIX);
      }
    }
  }

  static void checkCapability(Subject subject, Report report) {
    for (VolcanoUses.Use use : VolcanoUses.of(subject)) {
      Resources capability =
          Resources.of(use.queue().found().orElse(Field.ABSENT).get("spec", "capability"));
      if (capability.isEmpty()) {
        continue;
      }
      Resources need = use.minResources().get();
      capability
          .amounts()
          .forEach(
              (resource, most) -> {
                // Volcano reads a capability of no CPU or no memory as no limit.
                boolean unlimited =
                    most.signum() <= 0 && (resource.equals("cpu") || resource.equals("memory"));
                if (!unlimited && need.get(resource).compareTo(most) > 0) {
                  report.add(
                      use.at(),
                      "The gang needs %s %s; Volcano queue %s can never offer more than %s. Its PodGroup will stay Pending."
                          .formatted(
                              Quantity.format(resource, need.get(resource)),
                              resource,
                              use.name(),
                              Quantity.format(resource, most)),
                      "Ask for less, name a larger queue, or ask an administrator to raise the queue's spec.capability.");
                }
              });
    }
  }
}
