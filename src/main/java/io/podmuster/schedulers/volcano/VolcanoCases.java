package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Quantity;
import io.podmuster.kube.Resources;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.queue.QueueLineage;
import io.podmuster.rules.queue.StoppedQueue;
import io.podmuster.text.Prose;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Volcano's cases of rules that it does not own. */
public final class VolcanoCases {
  /** Volcano's controller makes it the parent of every queue that names none, in use or not. */
  private static final String ROOT = "root";

  /**
   * Only the capacity plugin with enableHierarchy reads the tree, and its settings cannot be seen.
   */
  private static final String IN_TREE = "With hierarchical queues, ";

  private static final Function<Field, String> PARENT = VolcanoCases::parentOf;

  private VolcanoCases() {}

  private static String parentOf(Field queue) {
    return queue.get("spec", "parent").is(ROOT) ? "" : queue.get("spec", "parent").text();
  }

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

  /** Follows Volcano 1.16, plugins/capacity/capacity.go. */
  static void checkQueueIsLeaf(Subject subject, Report report) {
    for (VolcanoUses.Use use : VolcanoUses.of(subject)) {
      List<String> children =
          use.queue().found().isEmpty() ? List.of() : childrenOf(use.name(), subject);
      if (!children.isEmpty()) {
        report.addDoubtful(
            use.at(),
            "Volcano queue %s is the parent of %s. %sonly one without children takes PodGroups, so this one will stay Pending."
                .formatted(use.name(), Prose.list(children), IN_TREE),
            "Name a queue that has no children.");
      }
    }
  }

  /**
   * The root's children count only if one of them has children, which shows that the tree is in
   * use.
   */
  private static List<String> childrenOf(String name, Subject subject) {
    if (!name.equals(ROOT)) {
      return QueueLineage.childrenOf(name, Volcano.QUEUE, PARENT, subject);
    }
    List<Field> queues = subject.cluster().list(Volcano.QUEUE, "").orElse(List.of());
    return Lists.any(queues, queue -> !PARENT.apply(queue).isEmpty())
        ? Lists.filter(
            QueueLineage.childrenOf("", Volcano.QUEUE, PARENT, subject),
            child -> !child.equals(ROOT))
        : List.of();
  }

  static void checkCapability(Subject subject, Report report) {
    for (VolcanoUses.Use use : VolcanoUses.of(subject)) {
      Set<String> reported = new HashSet<>();
      for (Field queue : QueueLineage.of(use.name(), Volcano.QUEUE, PARENT, subject).queues()) {
        Resources capability = Resources.of(queue.get("spec", "capability"));
        Resources need = capability.isEmpty() ? Resources.NONE : use.minResources().get();
        capability
            .amounts()
            .forEach(
                (resource, most) -> {
                  // Volcano reads a capability of no CPU or no memory as no limit.
                  boolean unlimited =
                      most.signum() <= 0 && (resource.equals("cpu") || resource.equals("memory"));
                  if (!unlimited
                      && need.get(resource).compareTo(most) > 0
                      && reported.add(resource)) {
                    String needs =
                        "The gang needs %s %s"
                            .formatted(Quantity.format(resource, need.get(resource)), resource);
                    reportAbove(
                        use, Meta.name(queue), needs, Quantity.format(resource, most), report);
                  }
                });
      }
    }
  }

  private static void reportAbove(
      VolcanoUses.Use use, String limiting, String needs, String most, Report report) {
    if (limiting.equals(use.name())) {
      report.add(
          use.at(),
          "%s; Volcano queue %s can never offer more than %s. Its PodGroup will stay Pending."
              .formatted(needs, limiting, most),
          "Ask for less, name a larger queue, or ask an administrator to raise the queue's spec.capability.");
    } else {
      report.addDoubtful(
          use.at(),
          "%s; Volcano queue %s is below queue %s, which can never offer more than %s. %sits PodGroup will stay Pending."
              .formatted(needs, use.name(), limiting, most, IN_TREE),
          "Ask for less, name a larger queue, or ask an administrator to raise the spec.capability of queue %s."
              .formatted(limiting));
    }
  }
}
