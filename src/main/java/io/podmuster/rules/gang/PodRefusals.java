package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Pods;
import io.podmuster.model.Context;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.Membership;
import io.podmuster.model.StatedSize;
import io.podmuster.rules.Finding;
import io.podmuster.settings.Severity;
import java.util.Optional;

/**
 * The faults for which a pod cannot be given its group. The rules of the same ids foretell them
 * from a workload's templates; here they are worded for the pod itself.
 */
public final class PodRefusals {
  private PodRefusals() {}

  public static Optional<Finding> ofLevel(Field pod) {
    Field label = pod.label(Keys.GANG);
    return UnknownLevel.isIn(pod)
        ? Optional.of(
            denial(
                UnknownLevel.ID,
                label,
                "%s is no gang level, so the pod's group cannot be named.".formatted(label.node()),
                "Use workload, replica, role or existing."))
        : Optional.empty();
  }

  public static Finding unmappedScheduler(Field pod, Context context) {
    return denial(
        UnmappedScheduler.ID,
        pod.get("spec", "schedulerName"),
        "Podmuster does not know which PodGroups scheduler \"%s\" reads, so the pod would start without its gang."
            .formatted(Pods.scheduler(pod)),
        "Use one of %s, or have the administrator add it to the setting gang.schedulers."
            .formatted(
                String.join(
                    ", ", context.registry().schedulers().mappedNames(context.settings()))));
  }

  public static Finding noGroupNamed(Field pod, GangScheduler provider) {
    Field link = provider.groupNameOn(pod);
    return denial(
        NoGroupNamed.ID,
        link,
        "The pod waits for an existing PodGroup, but names none that scheduler \"%s\" reads."
            .formatted(Pods.scheduler(pod)),
        "Put the PodGroup's name in %s, or choose a level at which Podmuster makes the group.%s"
            .formatted(link.path(), NoGroupNamed.ifDropped(provider)));
  }

  public static Finding noIdentity(Field pod) {
    return denial(
        NoIdentity.ID,
        pod.label(Keys.GANG_NAME),
        "The pod asks for a gang, but belongs to no workload that Podmuster knows and names no gang.",
        "Give the pods that start together the same %s label.".formatted(Keys.GANG_NAME));
  }

  public static Optional<Finding> ofSize(Field pod, Membership member) {
    return member.shape().equals(Kinds.POD) && StatedSize.of(StatedSize.minimum(pod)) == 0
        ? Optional.of(
            denial(
                BadMinCount.ID,
                StatedSize.minimum(pod).or(pod.annotation(Keys.MIN_COUNT)),
                "A gang of bare pods must state its size as a whole number from 1 to 2147483647, since no workload gives it.",
                "Set the annotation %s on every member.".formatted(Keys.MIN_COUNT)))
        : Optional.empty();
  }

  /**
   * A bare pod that was copied from a stamped one still names that pod's group, and is stamped
   * anew.
   */
  public static Optional<Finding> ofOtherName(Field pod, GangScheduler provider, String ownGroup) {
    Field link = provider.groupNameOn(pod);
    return link.text().isEmpty()
            || link.is(ownGroup)
            || link.is(pod.annotation(Keys.POD_GROUP_NAME).text())
        ? Optional.empty()
        : Optional.of(
            denial(
                TwoMechanisms.ID,
                link,
                "The pod names PodGroup \"%s\" and also asks Podmuster to make it one, but it can be in only one."
                    .formatted(link.text()),
                "Remove the name, or set the label %s to existing.".formatted(Keys.GANG)));
  }

  private static Finding denial(String rule, Field at, String message, String fix) {
    return new Finding(rule, Severity.DENY, at.path(), message, fix);
  }
}
