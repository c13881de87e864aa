package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.Holds;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.WorkloadKind;
import io.podmuster.rules.Subject;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Follows the queue keys of one workload. Anyone can write such a key, so it counts only where the
 * program that reads it will get a say. What cannot be known is taken to be in order.
 */
public final class QueueRoutes {
  private static final String DEFAULT_LOCAL_QUEUE = "default";

  /**
   * Why some pods go through no queue.
   *
   * @param problem ends the sentence "The workload asks for GPUs and ..."
   */
  public record Gap(Field at, String problem, String fix, boolean certain) {}

  private final Subject subject;
  private final Workload workload;
  private final boolean queueMustExist;
  private final Field label;
  private final Gap unnamed;

  QueueRoutes(Subject subject, boolean queueMustExist) {
    this.subject = subject;
    this.workload = subject.workload();
    this.queueMustExist = queueMustExist;
    this.label =
        isUnknownToKueue()
            ? workload.spec().get("template").label(KueueKeys.QUEUE_NAME)
            : Demand.queueOf(workload);
    this.unnamed =
        new Gap(
            label,
            "names no queue",
            "Set the label %s to a LocalQueue of namespace %s, or name a queue of the pods' scheduler."
                .formatted(KueueKeys.QUEUE_NAME, workload.namespace()),
            true);
  }

  /** Empty if the pods go through a queue, or use none of this cluster's devices. */
  Optional<Gap> gapOf(PodSet set) {
    Field template = set.template();
    if (template.label(Keys.OFFLOAD).isPresent() && !subject.registry().isHelper(template)) {
      return Optional.empty();
    }
    if (workload.isOnlyJudged() && !template.label(KueueKeys.QUEUE_NAME).text().isEmpty()) {
      return Optional.empty();
    }
    return inKueue(template)
        .flatMap(kueue -> inScheduler(set).map(own -> own.equals(unnamed) ? kueue : own));
  }

  private Optional<Gap> inKueue(Field template) {
    String name = label.textOr(DEFAULT_LOCAL_QUEUE);
    Optional<Field> queue = subject.lookup(Kinds.LOCAL_QUEUE, name).found();
    if (label.text().isEmpty() && (queue.isEmpty() || losesItsLabel())) {
      return Optional.of(unnamed);
    }
    // A pod with a node cannot have the gate by which Kueue holds these back.
    if (isPinned(template)
        && (isUnknownToKueue()
            || workload.is(Kinds.POD)
            || workload.runner().kueueHold().gatesPods())) {
      return pinned(template);
    }
    if (subject.cluster().serves(Kinds.LOCAL_QUEUE) == Served.NO) {
      return notInstalled(label, "Kueue");
    }
    // What Kueue holds can only wait, and its queue may be in the same file. An object without a
    // uid has yet to meet Kueue's webhook.
    if (isMissing(Kinds.LOCAL_QUEUE, name)
        && !Holds.isHeld(workload)
        && !Meta.uid(workload.object()).isEmpty()) {
      return missing(label, "LocalQueue", name);
    }
    boolean kueueRuns =
        queue.filter(found -> Conditions.of(found, "Active").isPresent()).isPresent();
    // For the other kinds, the mark that Kueue leaves depends on its version.
    if (kueueRuns
        && (workload.is(Kinds.POD) || Holds.isSuspendable(workload))
        && Holds.wasPassedOver(workload)) {
      return certain(
          label,
          "Kueue has not held it back for queue " + name,
          "Use a kind that Kueue manages, or ask an administrator whether it manages %s in this namespace."
              .formatted(workload.kind()));
    }
    return Optional.empty();
  }

  private Optional<Gap> inScheduler(PodSet set) {
    return subject.registry().all(SchedulerQueues.class).stream()
        .flatMap(queues -> queues.routeOf(set, subject).stream())
        .min(Comparator.comparing(route -> !route.certain()))
        .map(route -> isPinned(set.template()) ? pinned(set.template()) : route.gap().apply(this))
        .orElse(Optional.of(unnamed));
  }

  /** The label that names a Kueue queue, or would. */
  public Field kueueLabel() {
    return label;
  }

  /** A gap if the cluster serves none of a program's kinds. */
  public Optional<Gap> unlessInstalled(Field at, String program, Kind... kinds) {
    return Stream.of(kinds).allMatch(kind -> subject.cluster().serves(kind) == Served.NO)
        ? notInstalled(at, program)
        : Optional.empty();
  }

  /** A gap if the queue is known not to exist. */
  public Optional<Gap> unlessExists(Field at, String noun, Kind kind, String name) {
    return isMissing(kind, name) ? missing(at, noun, name) : Optional.empty();
  }

  /** Kueue sees only the pods of these kinds. */
  private boolean isUnknownToKueue() {
    return workload.definition().purpose() == WorkloadKind.Purpose.ONLY_FOR_QUEUES;
  }

  /** Kueue gives the queue "default" to new jobs alone, and lets go of one without its label. */
  private boolean losesItsLabel() {
    return Holds.isSuspendable(workload)
        && subject.previous().filter(old -> !Demand.queueOf(old).text().isEmpty()).isPresent();
  }

  /** A stored pod may have its node from a scheduler. */
  private boolean isPinned(Field template) {
    boolean isStoredPod = workload.is(Kinds.POD) && Meta.isStored(workload.object());
    return Pods.hasNode(template) && !isStoredPod;
  }

  /** Only a live cluster proves it: files may hold some of the queues and not others. */
  private boolean isMissing(Kind kind, String name) {
    return queueMustExist
        && subject.cluster().serves(kind) == Served.YES
        && subject.lookup(kind, name).isAbsent();
  }

  private static Optional<Gap> pinned(Field template) {
    return certain(
        template.get("spec", "nodeName"),
        "sets nodeName, so its pods start without waiting in the queue",
        "Choose the node with a nodeSelector on kubernetes.io/hostname instead.");
  }

  private static Optional<Gap> notInstalled(Field at, String program) {
    return certain(
        at,
        "names a queue of %s, which is not installed".formatted(program),
        "Name a queue of a program that this cluster runs.");
  }

  private static Optional<Gap> missing(Field at, String what, String name) {
    return certain(
        at,
        "names %s \"%s\", which does not exist".formatted(what, name),
        "Name a queue that exists, or create this one first.");
  }

  private static Optional<Gap> certain(Field at, String problem, String fix) {
    return Optional.of(new Gap(at, problem, fix, true));
  }
}
