package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Ordinals;
import io.podmuster.kube.Pods;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

final class CopiedLabels extends Rule {
  /** The labels by which a Job or a ReplicaSet selects its pods, and adopts those of no owner. */
  private static final List<String> SELECTED_BY =
      List.of("batch.kubernetes.io/controller-uid", "controller-uid", Pods.TEMPLATE_HASH);

  CopiedLabels() {
    super(
        "gang.copied-labels",
        Severity.DENY,
        "A pod with no controller asks for a gang and has the labels of a LeaderWorkerSet's, JobSet's or MPIJob's pod. Podmuster would hold it for ever, and on Kubernetes 1.37 it would block the real gang. Only a warning where a controller may adopt the pod.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Field pod = subject.workload().object();
    // An update that orphans a pod must pass, or its owner could not be deleted.
    if (!subject.workload().is(Kinds.POD)
        || subject.previous().isPresent()
        || Meta.controller(pod).isPresent()
        || !isGated(pod, subject.registry())) {
      return;
    }
    Level level = Level.of(pod).orElse(Level.EXISTING);
    Membership member = subject.registry().membership(pod).orElse(null);
    if (level == Level.EXISTING
        || member == null
        || member.shape().equals(Kinds.POD)
        || isInOthersGroup(pod, member, level, subject)) {
      return;
    }
    boolean adoptable = isAdoptable(pod, member);
    report
        .doubtfulUnless(!adoptable)
        .add(
            pod.label(Keys.GANG),
            "The pod has the labels of %s %s but no controller, so Podmuster will hold it %s."
                .formatted(
                    member.shape(),
                    member.workload(),
                    adoptable ? "unless a controller of that workload adopts it" : "for ever"),
            "Remove this label from the copy; with kubectl debug, leave out --keep-labels.");
  }

  private static boolean isGated(Field pod, Registry registry) {
    boolean stored = Meta.isStored(pod);
    return stored
        ? Pods.hasGate(pod, Keys.POD_GROUP_GATE)
        : !Pods.hasNode(pod) && pod.label(Keys.OFFLOAD).isAbsent() && !registry.isHelper(pod);
  }

  /** A pod in someone else's group is released whoever controls it. */
  private static boolean isInOthersGroup(
      Field pod, Membership member, Level level, Subject subject) {
    String own = member.groupName(level);
    return GivenGroup.of(pod, level, subject.context()).isPresent()
        || Lists.any(
            subject.registry().schedulers().namedBy(pod),
            provider -> !provider.groupNameOn(pod).is(own))
        || member.kind().alwaysMakesGroups(subject.settings());
  }

  /**
   * A StatefulSet adopts only pods that are named after it, as those restored from a backup are.
   */
  private static boolean isAdoptable(Field pod, Membership member) {
    String name = Meta.name(pod);
    return Lists.any(SELECTED_BY, key -> pod.label(key).isPresent())
        || (member.kind().children().contains(Kinds.STATEFUL_SET)
            && name.startsWith(member.workload() + "-")
            && Ordinals.of(name).isPresent());
  }
}
