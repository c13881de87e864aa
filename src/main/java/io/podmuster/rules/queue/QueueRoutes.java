package io.podmuster.rules.queue;

import io.podmuster.gang.GroupLink;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.Conditions;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kueue.Demand;
import io.podmuster.kueue.Holds;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Provider;
import io.podmuster.settings.QueueSettings.QueueScheduler;
import io.podmuster.workload.Adapters;
import io.podmuster.workload.CoreAdapters;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Follows the queue keys of one workload. Anyone can write such a key, so it counts only where the
 * program that reads it will get a say. What cannot be known is taken to be in order.
 */
final class QueueRoutes {
  private static final String KAI_QUEUE = "kai.scheduler/queue";
  private static final String YUNIKORN_QUEUE = "yunikorn.apache.org/queue";
  private static final String DEFAULT_LOCAL_QUEUE = "default";

  /** Kueue holds these back by a gate on each pod, which a pod with a node cannot have. */
  private static final List<Kind> GATED =
      List.of(Kinds.POD, Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.LEADER_WORKER_SET);

  /**
   * Why some pods go through no queue.
   *
   * @param problem ends the sentence "The workload asks for GPUs and ..."
   */
  record Gap(Field at, String problem, String fix, boolean certain) {}

  private record MissingVolcanoQueue(Optional<VolcanoUses.Use> use) {}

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
    if (template.label(Keys.OFFLOAD).isPresent() && !CoreAdapters.isHelper(template)) {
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
    if (isPinned(template) && (isUnknownToKueue() || Lists.any(GATED, workload::hasShape))) {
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
    Field template = set.template();
    QueueScheduler scheduler =
        subject.settings().queue().schedulers().get(Pods.scheduler(template));
    Field kai = firstSet(workload.object().label(KAI_QUEUE), template.label(KAI_QUEUE));
    Field yunikorn = firstSet(template.label(YUNIKORN_QUEUE), template.annotation(YUNIKORN_QUEUE));
    boolean onKai = scheduler == QueueScheduler.KAI && !kai.text().isEmpty();
    boolean onYunikorn = scheduler == QueueScheduler.YUNIKORN && !yunikorn.text().isEmpty();
    boolean onVolcano = VolcanoUses.isOnVolcano(subject, set);
    Optional<String> flag = onVolcano ? Optional.empty() : VolcanoUses.undeclaredFlag(subject);
    boolean viaVolcano =
        onVolcano
            ? VolcanoUses.namesQueue(subject, set)
                || !GroupLink.field(Provider.VOLCANO, template).text().isEmpty()
            : flag.isPresent();
    if (!onKai && !onYunikorn && !viaVolcano) {
      return Optional.of(unnamed);
    }
    if (isPinned(template)) {
      return pinned(template);
    }
    if (onKai) {
      return inKai(kai);
    }
    // YuniKorn keeps its queues in a file of its own, and may make them on demand.
    return onYunikorn ? Optional.empty() : inVolcano().or(() -> flag.map(this::unlessFlagged));
  }

  private Optional<Gap> inKai(Field queue) {
    if (servesNone(Kinds.KAI_QUEUE, Kinds.KAI_POD_GROUP)) {
      return notInstalled(queue, "KAI");
    }
    return isMissing(Kinds.KAI_QUEUE, queue.text())
        ? missing(queue, "KAI queue", queue.text())
        : Optional.empty();
  }

  private Optional<Gap> inVolcano() {
    if (servesNone(Kinds.VOLCANO_QUEUE, Kinds.VOLCANO_POD_GROUP)) {
      return notInstalled(label, "Volcano");
    }
    return subject
        .derive(
            MissingVolcanoQueue.class,
            each ->
                new MissingVolcanoQueue(
                    Lists.first(VolcanoUses.of(each), VolcanoUses.Use::isMissing)))
        .use()
        .filter(use -> isMissing(Kinds.VOLCANO_QUEUE, use.name()))
        .flatMap(use -> missing(use.at(), "Volcano queue", use.name()));
  }

  private Gap unlessFlagged(String setting) {
    return new Gap(
        VolcanoUses.of(subject).get(0).at(),
        "names a Volcano queue, which its pods reach only if the operator runs with Volcano",
        "Set the pods' schedulerName to Volcano's, or have an administrator declare the setting %s."
            .formatted(setting),
        false);
  }

  /** Kueue sees only the pods of these kinds. */
  private boolean isUnknownToKueue() {
    return Adapters.ONLY_FOR_QUEUES.contains(workload.kind());
  }

  /** Kueue gives the queue "default" to new jobs alone, and lets go of one without its label. */
  private boolean losesItsLabel() {
    return Holds.isSuspendable(workload)
        && subject.previous().filter(old -> !Demand.queueOf(old).text().isEmpty()).isPresent();
  }

  /** A stored pod may have its node from a scheduler. */
  private boolean isPinned(Field template) {
    boolean isStoredPod =
        workload.is(Kinds.POD) && !Meta.resourceVersion(workload.object()).isEmpty();
    return Pods.hasNode(template) && !isStoredPod;
  }

  /** Only a live cluster proves it: files may hold some of the queues and not others. */
  private boolean isMissing(Kind kind, String name) {
    return queueMustExist
        && subject.cluster().serves(kind) == Served.YES
        && subject.lookup(kind, name).isAbsent();
  }

  private boolean servesNone(Kind... kinds) {
    return Stream.of(kinds).allMatch(kind -> subject.cluster().serves(kind) == Served.NO);
  }

  private static Field firstSet(Field first, Field second) {
    return first.text().isEmpty() ? second : first;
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
