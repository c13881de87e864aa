package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.model.Level;
import io.podmuster.stamp.StampSkip;
import java.util.Optional;

/**
 * A pod that has the gang label and no group.
 *
 * @param because a clause
 * @param fix empty where it is meant to be so
 */
record Ungrouped(Field pod, String because, Optional<String> fix) {
  static Optional<Ungrouped> in(Group group, WorkloadState snapshot) {
    return Lists.first(
            group.pods(),
            pod ->
                Level.isAskedBy(pod) && pod.label(Keys.GROUP).isAbsent() && !Pods.isFinished(pod))
        .map(
            pod ->
                StampSkip.of(pod, snapshot.context())
                    .map(skip -> new Ungrouped(pod, skip.toString(), Optional.empty()))
                    .orElseGet(() -> missed(pod, snapshot)));
  }

  private static Ungrouped missed(Field pod, WorkloadState snapshot) {
    if (snapshot.settings().server().leavesAlone(snapshot.namespace())) {
      return new Ungrouped(
          pod,
          "Podmuster leaves its namespace alone",
          Optional.of("run the workload in another namespace"));
    }
    return new Ungrouped(
        pod,
        "Podmuster's webhook did not see it being created",
        Optional.of(
            "check that Podmuster mutates the pods of this namespace, and recreate the pods"));
  }

  /** The one that should have had a group, if there is one. */
  static Optional<Ungrouped> byMistake(WorkloadState snapshot) {
    return snapshot.groups().stream()
        .filter(group -> group.minimum() < 2 || group.podGroup().found().isEmpty())
        .flatMap(group -> in(group, snapshot).stream())
        .filter(each -> each.fix().isPresent())
        .findFirst();
  }

  Branch line() {
    return new Branch(
        "Podmuster does not hold pod " + Meta.name(pod) + ": " + because,
        fix.stream().map(text -> Branch.leaf("Fix: " + text)).toList());
  }

  /** Says this beside the cause, which may or may not follow from it. */
  Cause addTo(Cause cause) {
    String what =
        "%s, and pod %s has the gang label but no group, since %s"
            .formatted(cause.what(), Meta.name(pod), because);
    String advice = fix.orElseThrow();
    boolean explains = cause.isSettled() || cause.code() == CauseCode.MEMBERS_MISSING;
    return new Cause(
        cause.stage(),
        cause.code(),
        what,
        explains ? advice : cause.action() + ", and to get a gang, " + advice);
  }
}
