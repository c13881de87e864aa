package io.podmuster.why;

import io.podmuster.fit.Capacity;
import io.podmuster.fit.Nodes;
import io.podmuster.json.Work;
import io.podmuster.kube.Resources;
import io.podmuster.why.Cause.Stage;
import java.util.List;
import java.util.Optional;

/**
 * What the other pods leave for waiting pods that would fit empty nodes.
 *
 * @param tooLittle whether the engine proves that they do not fit now
 * @param complete false if some pods that take room are not known
 * @param unused whether the nodes hold nothing of what these pods need, beside the workload's own
 *     pods
 * @param lasting what would still be in the way if every other pod that can end did so
 */
record FreeRoom(
    Shortage shortage,
    boolean tooLittle,
    boolean complete,
    boolean unused,
    Optional<Cause> lasting) {
  static FreeRoom of(Unplaced pods, Capacity capacity) {
    Survey.Vacancy vacancy =
        Work.uncounted(() -> pods.snapshot().around().vacancy(capacity.nodes()));
    Shortage shortage = Shortage.of(pods, capacity, vacancy.nodes());
    Nodes besideOwn =
        Work.uncounted(
            () -> capacity.nodes().beside(pods.ownPodsStay() ? pods.ownPlaced() : List.of()));
    Resources most = capacity.supply(pods.waitingSets(), shortage.needed(), besideOwn);
    boolean tooLittle = capacity.on(vacancy.nodes()).misfit(pods.next()).isPresent();
    return new FreeRoom(
        shortage,
        tooLittle,
        vacancy.complete(),
        vacancy.complete() && most.equals(shortage.left()),
        LastingShortage.of(pods, capacity, vacancy));
  }

  String line() {
    return (tooLittle ? shortage.describe() : shortage.amounts())
        + (complete ? "" : ", not counting pods that could not be read");
  }

  /**
   * Pods that are not known may fill the gaps, so only a whole view can call the nodes fragmented.
   */
  Optional<Cause> cause() {
    if (!tooLittle || lasting.isPresent()) {
      return lasting;
    }
    if (!complete) {
      return Optional.of(
          new Cause(
              Stage.ROOM,
              "the nodes are full: "
                  + shortage.amounts()
                  + " at most"
                  + (shortage.exhausted().isPresent() ? "" : ", in pieces that do not fit"),
              Unscheduled.WAIT));
    }
    return Optional.of(
        shortage.exhausted().isPresent()
            ? new Cause(Stage.ROOM, "the nodes are full: " + shortage.describe(), Unscheduled.WAIT)
            : new Cause(
                Stage.ROOM,
                CauseCode.NODES_FRAGMENTED,
                "the free room is fragmented: " + shortage.describe(),
                "wait for other pods to finish, move them onto fewer nodes, or use smaller pods"));
  }
}
