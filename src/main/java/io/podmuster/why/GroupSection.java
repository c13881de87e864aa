package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import io.podmuster.model.Gangs;
import io.podmuster.model.Level;
import io.podmuster.model.Workload;
import io.podmuster.text.Plural;
import io.podmuster.why.Cause.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The groups and their pods. Groups that differ only in their names are shown once. */
final class GroupSection {
  private static final int MOST_SHOWN = 5;

  private GroupSection() {}

  static List<Branch> describe(WorkloadState snapshot, List<Cause> causes) {
    if (snapshot.groups().isEmpty()) {
      return planned(snapshot);
    }
    boolean allMade = snapshot.expectedPods() > 0 && snapshot.livePods() >= snapshot.expectedPods();
    Map<Object, List<Group>> alike = new LinkedHashMap<>();
    snapshot.groups().stream()
        .sorted(Comparator.comparing(GroupSection::leastProgress))
        .forEach(
            group -> {
              explain(group, snapshot, allMade, causes);
              Map<PodLines.Key, Long> states =
                  group.pods().stream()
                      .collect(
                          Collectors.groupingBy(
                              pod -> PodLines.keyOf(pod, group, snapshot.registry()),
                              Collectors.counting()));
              alike
                  .computeIfAbsent(
                      List.of(
                          group.key().name().isEmpty(),
                          state(group),
                          states,
                          GroupPitfalls.notes(group)),
                      unused -> new ArrayList<>())
                  .add(group);
            });
    List<Branch> branches = new ArrayList<>();
    for (List<Group> groups : alike.values()) {
      Group first = groups.get(0);
      List<Branch> lines = new ArrayList<>(GroupPitfalls.notes(first));
      Ungrouped.in(first, snapshot).map(Ungrouped::line).ifPresent(lines::add);
      lines.addAll(PodLines.describe(first, snapshot, causes));
      if (groups.size() > 1) {
        lines.add(
            Branch.leaf(
                "the same in "
                    + Plural.of(groups.size() - 1L, "more group")
                    + ": "
                    + Texts.names(
                        groups.stream().skip(1).map(group -> group.key().name()).toList())));
      }
      branches.add(
          new Branch(
              first.key().name().isEmpty()
                  ? "Pods in no group"
                  : title(first) + ": " + state(first),
              lines));
    }
    return Branch.atMost(MOST_SHOWN, branches, "group state");
  }

  /** The gangs of a workload that has no pods yet. */
  private static List<Branch> planned(WorkloadState snapshot) {
    List<Branch> gangs = new ArrayList<>();
    for (Workload written : snapshot.workloads()) {
      Workload workload =
          written.withPodSets(
              Lists.filter(written.podSets(), set -> !written.leavesUngrouped(set)));
      for (Level level : Level.values()) {
        Gangs.at(level, workload)
            .forEach(
                gang ->
                    gangs.add(
                        Branch.leaf(
                            "Gang%s%s: minimum %d, no members yet"
                                .formatted(
                                    gang.role().isEmpty() ? "" : " of " + gang.role(),
                                    workload.runner().isPerReplica(level) ? " in each replica" : "",
                                    gang.minimum()))));
      }
    }
    return snapshot.podsAreKnown() ? Branch.atMost(MOST_SHOWN, gangs, "gang") : List.of();
  }

  private static PodState leastProgress(Group group) {
    return group.pods().stream()
        .map(PodState::of)
        .min(Comparator.naturalOrder())
        .orElse(PodState.GATED);
  }

  private static String title(Group group) {
    return group.key().noun()
        + " "
        + group.key().name()
        + group.key().podGroup().map(kind -> " (" + kind.group() + ")").orElse("");
  }

  private static String state(Group group) {
    String phase =
        group
            .podGroup()
            .found()
            .map(
                found ->
                    Meta.isTerminating(found)
                        ? "being deleted"
                        : found.get("status", "phase").text())
            .orElse(group.podGroup().isAbsent() ? "does not exist" : "");
    return (group.minimum() > 0 ? "minimum " + group.minimum() + ", " : "")
        + Plural.of(group.members(), "member")
        + (phase.isEmpty() ? "" : ", " + phase);
  }

  private static void explain(
      Group group, WorkloadState snapshot, boolean allMade, List<Cause> causes) {
    Kind kind = group.key().podGroup().orElse(null);
    if (kind == null
        || (leastProgress(group).compareTo(PodState.UNSCHEDULED) > 0 && !group.isShort())) {
      return;
    }
    String name = "PodGroup " + group.key().name();
    Field podGroup = group.podGroup().found().orElse(Field.ABSENT);
    Optional<Cause> obstacle = GroupPitfalls.obstacle(group, snapshot);
    if (obstacle.isPresent()) {
      causes.add(obstacle.get());
    } else if (snapshot.cluster().serves(kind) == ClusterView.Served.NO) {
      if (group.pods().stream().anyMatch(pod -> Pods.hasGate(pod, Keys.POD_GROUP_GATE))) {
        causes.add(
            new Cause(
                Stage.IMPOSSIBLE,
                "the pods wait for a PodGroup, and the cluster does not serve " + kind.resource(),
                "install that API, or recreate the pods for a scheduler whose PodGroups exist"));
      }
    } else if (group.podGroup().isAbsent()) {
      causes.add(
          new Cause(
              Stage.POD_GROUP,
              name + " does not exist",
              group.isPodmusters()
                  ? "Podmuster makes it, so see the Events and check that its controller is running"
                  : "create it, or check the controller that should"));
    } else if (Meta.isTerminating(podGroup)) {
      causes.add(
          new Cause(
              Stage.POD_GROUP,
              name + " is being deleted",
              "if that lasts, look at its finalizers"));
    } else if (podGroup.isPresent()
        && group.members() < group.minimum()
        && !Lists.any(group.pods(), group::hasLost)
        && snapshot.podsAreKnown()) {
      String what = "%s needs %d pods and has %d".formatted(name, group.minimum(), group.members());
      Resources reserved = Reservation.of(podGroup, snapshot.registry());
      if (group.active().isEmpty() && !reserved.isEmpty()) {
        causes.add(
            new Cause(
                Stage.MEMBERS,
                CauseCode.LEFTOVER,
                "%s has no active pod, and still reserves %s"
                    .formatted(name, Texts.amounts(reserved)),
                "delete it, unless its pods are about to be created"));
      } else if (allMade && Lists.filter(snapshot.groups(), Group::isGang).size() <= 1) {
        causes.add(
            new Cause(
                Stage.IMPOSSIBLE,
                CauseCode.MEMBERS_MISSING,
                what + ", which is all that the workload makes",
                "lower the minimum, or add pods to the group"));
      } else {
        causes.add(
            new Cause(
                Stage.MEMBERS,
                what,
                snapshot.podSets().isEmpty()
                    ? "create the others, unless a controller is about to"
                    : "if that lasts, see why its controller does not create the others"));
      }
    }
  }
}
