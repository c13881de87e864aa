package io.podmuster.why;

import io.podmuster.gate.plan.PitfallNotices;
import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.Pitfalls;
import io.podmuster.text.Plural;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@link Pitfalls} of its scheduler that a group has run into. */
final class GroupPitfalls {
  private GroupPitfalls() {}

  /** Lines about a gang that is none, which hold also while its pods run. */
  static List<Branch> notes(Group group) {
    List<Branch> notes = new ArrayList<>();
    List<Field> lost = Lists.filter(group.pods(), group::hasLost);
    group
        .pitfalls()
        .droppedField()
        .filter(field -> !lost.isEmpty())
        .ifPresent(field -> notes.add(note(lostLinks(field, lost), field.fix())));
    group
        .podGroup()
        .found()
        .flatMap(group.pitfalls()::noGang)
        .filter(fault -> !PitfallNotices.deprived(group.pods()).isEmpty())
        .ifPresent(
            fault ->
                notes.add(
                    note(
                        "the pods' controller chose this PodGroup, "
                            + fault.because()
                            + ", so they start one by one",
                        fault.fix())));
    group
        .pitfalls()
        .overwriting()
        .filter(fault -> Lists.any(group.pods(), group::hasMoved))
        .ifPresent(
            fault ->
                notes.add(
                    note(
                        "the pods have left Podmuster's PodGroup: " + fault.because(),
                        fault.fix())));
    return notes;
  }

  static Optional<Cause> obstacle(Group group, WorkloadState snapshot) {
    List<Field> lost = Lists.filter(group.pods(), pod -> group.hasLost(pod) && isHeld(pod));
    if (!lost.isEmpty()) {
      return group
          .pitfalls()
          .droppedField()
          .map(
              field ->
                  new Cause(
                      Cause.Stage.IMPOSSIBLE, lostLinks(field, lost), Texts.clause(field.fix())));
    }
    return waitsForEveryPod(group) ? blocker(group, snapshot) : Optional.empty();
  }

  private static boolean waitsForEveryPod(Group group) {
    return group
            .podGroup()
            .found()
            .map(found -> found.get("apiVersion").text())
            .filter(api -> group.pitfalls().waitsForGatedPods(api.substring(api.indexOf('/') + 1)))
            .isPresent()
        && group.isPodmusters()
        && Lists.any(group.pods(), pod -> PodState.of(pod) == PodState.UNSCHEDULED);
  }

  private static Optional<Cause> blocker(Group group, WorkloadState snapshot) {
    return snapshot.around().podsOf(group.key()).stream()
        .filter(GroupPitfalls::isHeld)
        .filter(pod -> !group.hasLost(pod) && isUnverified(pod, snapshot))
        .findFirst()
        // A controller may be about to remove its own pod.
        .map(
            pod ->
                new Cause(
                    Meta.controller(pod).isAbsent() ? Cause.Stage.IMPOSSIBLE : Cause.Stage.GATE,
                    "pod %s is held because it is not the workload's, and so blocks all of PodGroup %s"
                        .formatted(Meta.name(pod), group.key().name()),
                    "delete that pod"));
  }

  private static boolean isUnverified(Field pod, WorkloadState snapshot) {
    return snapshot
        .registry()
        .membership(pod)
        .filter(member -> !OwnerChain.of(pod, member, snapshot.context()).isSound())
        .isPresent();
  }

  private static boolean isHeld(Field pod) {
    return Pods.hasGate(pod, Keys.POD_GROUP_GATE) && PodState.of(pod) == PodState.GATED;
  }

  private static String lostLinks(Pitfalls.DroppedField field, List<Field> pods) {
    return "the API server dropped %s from %s, which cannot join a PodGroup without it"
        .formatted(field.name(), Plural.of(pods.size(), "pod"));
  }

  private static Branch note(String fault, String fix) {
    return new Branch("no gang: " + fault, List.of(Branch.leaf("Fix: " + fix)));
  }
}
