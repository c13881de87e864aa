package io.podmuster.why;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Nodes;
import io.podmuster.json.Field;
import io.podmuster.json.Work;
import io.podmuster.kube.Lists;
import io.podmuster.why.Cause.Stage;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds out whether the nodes would stay too full if every pod ended that can, since waiting is
 * then of no use.
 */
final class LastingShortage {
  private LastingShortage() {}

  static Optional<Cause> of(Unplaced pods, Capacity capacity, Survey.Vacancy vacancy) {
    List<Field> own =
        Work.uncounted(
            () ->
                pods.ownPodsStay() && !pods.snapshot().isMakingRoom()
                    ? pods.ownPlaced()
                    : List.of());
    Nodes left = Work.uncounted(() -> vacancy.besideResidents().beside(own));
    return shortage(pods, capacity, left)
        .map(what -> besideResidents(what, capacity))
        .or(
            () ->
                shortage(pods, capacity, left.inService())
                    .map(
                        what ->
                            new Cause(
                                Stage.ROOM,
                                CauseCode.NODES_UNAVAILABLE,
                                what + " at best, since some are out of service",
                                "have the nodes or devices that are cordoned or unwell brought back, or add nodes")))
        .or(() -> besideBrokenGangs(pods, capacity, left));
  }

  private static Optional<String> shortage(Unplaced pods, Capacity capacity, Nodes left) {
    return capacity
        .on(left)
        .misfit(pods.next())
        .map(unused -> Shortage.of(pods, capacity, left).describe());
  }

  /** A pod of high priority might still displace them. */
  private static Cause besideResidents(String shortage, Capacity capacity) {
    String what = shortage + " beside the pods of DaemonSets and static pods, which never end";
    String fix = "ask for less, or add larger nodes";
    return capacity
        .doubt()
        .map(
            reason ->
                new Cause(
                    Stage.NODES_TO_COME,
                    what + ", but " + reason,
                    "if that does not happen, " + fix))
        .orElseGet(() -> new Cause(Stage.LIKELY_IMPOSSIBLE, CauseCode.NEVER_FITS, what, fix));
  }

  private static Optional<Cause> besideBrokenGangs(Unplaced pods, Capacity capacity, Nodes left) {
    Neighbourhood around = pods.snapshot().around();
    Set<ShownGroup> ours = Set.copyOf(Lists.map(pods.snapshot().groups(), Group::key));
    List<Group> others =
        Work.uncounted(
            () -> Lists.filter(around.brokenGangs(), group -> !ours.contains(group.key())));
    if (others.isEmpty()) {
      return Optional.empty();
    }
    return shortage(
            pods,
            capacity,
            Work.uncounted(
                () ->
                    left.beside(
                        others.stream().flatMap(group -> group.placed().stream()).toList())))
        .map(
            what ->
                new Cause(
                    Stage.ROOM,
                    "%s beside %s, which is broken and holds its nodes idle"
                        .formatted(
                            what,
                            Work.uncounted(
                                () ->
                                    Texts.names(
                                        others.stream()
                                            .map(
                                                group ->
                                                    Texts.title(
                                                        Lineage.topOf(
                                                            group.placed().get(0),
                                                            around.context())))
                                            .distinct()
                                            .toList()))),
                    "repair or delete that workload, or add nodes"));
  }
}
