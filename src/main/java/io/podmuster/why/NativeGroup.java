package io.podmuster.why;

import io.podmuster.gang.Membership;
import io.podmuster.gate.BasicGroup;
import io.podmuster.gate.DroppedLink;
import io.podmuster.gate.Lineage;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.text.Plural;
import io.podmuster.why.Cause.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The faults that only a group of Kubernetes' own gang API can have. */
final class NativeGroup {
  private NativeGroup() {}

  /** Lines about a gang that is none, which hold also while its pods run. */
  static List<Branch> notes(Group group) {
    List<Branch> notes = new ArrayList<>();
    List<Field> dropped = Lists.filter(group.pods(), DroppedLink::afflicts);
    if (!dropped.isEmpty()) {
      notes.add(note("no gang: " + lostLinks(dropped), DroppedLink.FIX));
    }
    if (BasicGroup.is(group.podGroup().found().orElse(Field.ABSENT))
        && !BasicGroup.deprived(group.pods()).isEmpty()) {
      notes.add(
          note(
              "no gang: the pods' controller chose this PodGroup, whose policy is basic, so they start one by one",
              BasicGroup.FIX));
    }
    return notes;
  }

  static Optional<Cause> obstacle(Group group, Snapshot snapshot) {
    List<Field> dropped =
        Lists.filter(group.pods(), pod -> DroppedLink.afflicts(pod) && isHeld(pod));
    if (!dropped.isEmpty()) {
      return Optional.of(
          new Cause(Stage.IMPOSSIBLE, lostLinks(dropped), Texts.clause(DroppedLink.FIX)));
    }
    return waitsForEveryPod(group) ? stray(group, snapshot) : Optional.empty();
  }

  /** From Kubernetes 1.37, one gated pod holds back its whole group. 1.36 serves v1alpha2. */
  private static boolean waitsForEveryPod(Group group) {
    Field podGroup = group.podGroup().found().orElse(Field.ABSENT);
    return Kinds.NATIVE_POD_GROUP.describes(podGroup)
        && !podGroup.get("apiVersion").is(Kinds.NATIVE_POD_GROUP.apiVersion("v1alpha2"))
        && group.isPodmusters()
        && Lists.any(group.pods(), pod -> PodState.of(pod) == PodState.UNSCHEDULED);
  }

  private static Optional<Cause> stray(Group group, Snapshot snapshot) {
    return snapshot.cluster().list(Kinds.POD, snapshot.namespace()).orElse(List.of()).stream()
        .filter(pod -> isHeld(pod) && GroupKey.of(pod).equals(group.key()))
        .filter(pod -> !DroppedLink.afflicts(pod) && isStray(pod, snapshot))
        .findFirst()
        .map(
            pod ->
                new Cause(
                    // A controller may be about to remove its own pod.
                    Meta.controller(pod).isAbsent() ? Stage.IMPOSSIBLE : Stage.GATE,
                    "pod %s is held because it is not the workload's, and so blocks all of PodGroup %s"
                        .formatted(Meta.name(pod), group.key().name()),
                    "delete that pod"));
  }

  private static boolean isStray(Field pod, Snapshot snapshot) {
    return Membership.of(pod)
        .filter(member -> !Lineage.of(pod, member, snapshot.cluster()).fault().isEmpty())
        .isPresent();
  }

  private static boolean isHeld(Field pod) {
    return Pods.hasGate(pod, Keys.POD_GROUP_GATE) && PodState.of(pod) == PodState.GATED;
  }

  private static String lostLinks(List<Field> pods) {
    return "the API server dropped spec.schedulingGroup from %s, which cannot join a PodGroup without it"
        .formatted(Plural.of(pods.size(), "pod"));
  }

  private static Branch note(String fault, String fix) {
    return new Branch(fault, List.of(Branch.leaf("Fix: " + fix)));
  }
}
