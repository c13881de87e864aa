package io.podmuster.interop;

import static io.podmuster.interop.Lane.NODES;
import static io.podmuster.interop.Subject.Trait.COMPLETES;
import static io.podmuster.interop.Subject.Trait.IN_PARTS;
import static io.podmuster.interop.Subject.Trait.LAUNCHED;
import static io.podmuster.interop.Subject.Trait.RESTARTS;
import static io.podmuster.interop.Subject.Trait.ROLLS;
import static io.podmuster.interop.Subject.Trait.SCALES;
import static io.podmuster.interop.Subject.Trait.SUSPENDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Pods;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The scenarios that every kind plays. Each ends with a gang that needs the whole lane. */
final class KindScenarios {
  private record Row(
      String name,
      BiFunction<String, Consumer<Lane>, Scenario> promise,
      Predicate<Subject> applies,
      Consumer<KindScenarios> steps) {
    Scenario of(Subject kind) {
      Scenario scenario =
          promise
              .apply(kind + "/" + name, lane -> steps.accept(new KindScenarios(kind, lane)))
              .with(kind == Subject.MPIJOB_V1 ? Setup.MPI_V1 : Setup.STOCK);
      // One controller runs these and the TFJob, which meets every scheduler.
      return kind.has(Subject.Trait.ENDS) && kind != Subject.TFJOB
          ? scenario.on(Provider.VOLCANO)
          : scenario;
    }
  }

  private static final List<Row> ROWS =
      List.of(
          new Row(
              "too-little-room",
              Scenario::whole,
              kind -> !kind.has(IN_PARTS),
              KindScenarios::tooLittleRoom),
          new Row(
              "competing", Scenario::whole, kind -> !kind.has(IN_PARTS), KindScenarios::competing),
          new Row(
              "lost-member",
              Scenario::noHarm,
              KindScenarios::survivesALoss,
              KindScenarios::lostMember),
          new Row("scale", Scenario::noHarm, kind -> kind.has(SCALES), KindScenarios::scale),
          new Row(
              "scale-past-room",
              Scenario::noHarm,
              kind -> kind.has(SCALES),
              KindScenarios::scalePastRoom),
          new Row(
              "finish-past-room",
              Scenario::noHarm,
              kind -> kind.has(SCALES) && kind.has(COMPLETES),
              KindScenarios::finishPastRoom),
          new Row("rollout", Scenario::noHarm, kind -> kind.has(ROLLS), KindScenarios::rollout),
          new Row(
              "restart",
              Scenario::noHarm,
              kind -> !kind.has(ROLLS) && survivesALoss(kind),
              KindScenarios::restart),
          new Row(
              "suspend",
              Scenario::noHarm,
              kind -> kind.has(SUSPENDS) || kind.has(SCALES),
              KindScenarios::suspend),
          new Row(
              "suspend-part-done",
              Scenario::noHarm,
              kind -> kind.has(SUSPENDS) && kind.has(COMPLETES),
              KindScenarios::suspendPartDone),
          new Row(
              "winding-down",
              Scenario::noHarm,
              kind -> kind.has(COMPLETES),
              KindScenarios::windingDown),
          new Row("success", Scenario::noHarm, KindScenarios::ends, KindScenarios::success),
          new Row("failure", Scenario::noHarm, KindScenarios::ends, KindScenarios::failure));

  private final Subject kind;
  private final Lane lane;
  private final Workload workload;
  private final int full;

  private KindScenarios(Subject kind, Lane lane) {
    this.kind = kind;
    this.lane = lane;
    workload = kind.in(lane, "w");
    full = kind.pods(NODES);
  }

  static Stream<Scenario> all() {
    return Stream.of(Subject.values())
        .flatMap(
            kind -> ROWS.stream().filter(row -> row.applies().test(kind)).map(row -> row.of(kind)));
  }

  /** The training operator fails the whole job if it happens to see a running pod being deleted. */
  private static boolean survivesALoss(Subject kind) {
    return !kind.has(Subject.Trait.ENDS) && kind != Subject.MPIJOB_V1;
  }

  private static boolean ends(Subject kind) {
    return kind.has(COMPLETES) || kind.has(LAUNCHED) || kind.has(Subject.Trait.ENDS);
  }

  private void tooLittleRoom() {
    workload.scale(NODES + 1).awaitWaiting(0, kind.pods(NODES + 1), Stuck.TOO_LARGE);
    workload.leave();
  }

  /** Both wait for cordoned nodes, so that the scheduler meets all their pods at once. */
  private void competing() {
    int pods = kind.pods(2);
    Workload rival = kind.in(lane, "rival");
    lane.cordon(true, 0, 1, 2);
    workload.scale(2);
    rival.scale(2);
    workload.awaitWaiting(0, pods, Stuck.CORDONED);
    rival.awaitWaiting(0, pods, Stuck.CORDONED);
    lane.cordon(false, 0, 1, 2);
    lane.await(
        "one of the two to start",
        () -> workload.bound().size() == pods || rival.bound().size() == pods);
    Workload first = workload.bound().size() == pods ? workload : rival;
    Workload second = first == workload ? rival : workload;
    second.awaitWaiting(0, pods, Stuck.FRAGMENTED, "needs 12 ", "have 12 free");
    first.delete();
    second.awaitBound(pods).leave();
  }

  private void lostMember() {
    fill();
    replace(lastWorker(), 0);
    workload.leave();
  }

  private void scale() {
    workload.scale(2).awaitBound(kind.pods(2));
    workload.scale(NODES).awaitBound(full);
    workload.scale(1).awaitBound(kind.pods(1));
    replace(lastWorker(), 0);
    // Half a node each, as the two pods of an LWS replica may be on different nodes.
    lane.startGang(2 * (NODES - 1), 4).delete();
    workload.leave();
  }

  /** The room must be taken again. In a gang of numbered pods on Volcano, by the lost member. */
  private void scalePastRoom() {
    fill();
    List<Field> member = lastWorker();
    workload.scale(NODES + 1).awaitWaiting(full, kind.podsPerUnit, pastRoom());
    String rank = member.get(0).label(Keys.RANK).text();
    replace(member, kind.podsPerUnit);
    if (lane.scheduler() == Provider.VOLCANO
        && !rank.isEmpty()
        && !kind.has(IN_PARTS)
        && kind != Subject.RAYCLUSTER) {
      assertThat(workload.bound())
          .as("the bound pods")
          .extracting(pod -> pod.label(Keys.RANK).text())
          .contains(rank);
    }
    workload.leave();
  }

  private void finishPastRoom() {
    fill();
    List<Field> member = lastWorker();
    workload.scale(NODES + 1).awaitWaiting(full, kind.podsPerUnit, pastRoom());
    workload.succeed(member);
    workload.awaitBound(full).leave();
  }

  /** The extra pod of a Job runs once another has finished. No other kind's pods make room. */
  private Stuck pastRoom() {
    if (kind.has(COMPLETES)) {
      return Stuck.FRAGMENTED;
    }
    return kind.has(LAUNCHED) ? Stuck.TOO_LARGE_AT_ONCE : Stuck.TOO_LARGE;
  }

  private void rollout() {
    // LWS replaces nothing until its surge replica is ready, with or without the label.
    int units = kind == Subject.LWS_SURGE ? NODES - 1 : NODES;
    List<Field> old = workload.scale(units).awaitBound(kind.pods(units)).active();
    workload.set("VERSION", 2).apply().awaitReplaced(old, kind.pods(units), 0);
    workload.leave();
  }

  private void restart() {
    if (kind.has(RESTARTS)) {
      workload.set("RETRIES", 0).set("RESTARTS", 1);
      fill();
      List<Field> old = workload.active();
      workload.fail(old.get(0));
      workload.awaitReplaced(old, full, 0);
    } else {
      fill();
      replace(workload.active(Members::hasGpus), 0);
    }
    workload.leave();
  }

  private void suspend() {
    fill();
    suspendAndResume(full);
  }

  /** The pod that has succeeded stays, and is not run again. */
  private void suspendPartDone() {
    fill();
    workload.succeed(lastWorker());
    suspendAndResume(full - 1);
  }

  private void suspendAndResume(int pods) {
    workload.set("SUSPEND", true).scale(kind.has(SUSPENDS) ? NODES : 0).awaitStopped();
    lane.startGangOn(NODES).delete();
    workload.set("SUSPEND", false).scale(NODES).awaitBound(pods);
  }

  /** The last pod of a Job is replaced on its own, beside a gang that took the others' nodes. */
  private void windingDown() {
    fill();
    workload.succeed(workload.active().subList(1, full));
    Workload next = lane.startGangOn(NODES - 1);
    List<Field> last = workload.active();
    workload.lose(last);
    workload.awaitReplaced(last, 1, 0);
    next.delete();
    workload.succeed(workload.active());
    lane.startGangOn(NODES);
  }

  private void success() {
    fill();
    workload.succeed(decisivePods());
    workload.awaitStopped();
    lane.startGangOn(NODES);
  }

  private void failure() {
    workload.set("RETRIES", 0).set("RESTART_POLICY", "Never");
    fill();
    workload.fail(decisivePods().get(0));
    workload.awaitStopped();
    lane.startGangOn(NODES);
  }

  private List<Field> decisivePods() {
    return workload.active(pod -> !kind.has(LAUNCHED) || !Members.hasGpus(pod));
  }

  private void fill() {
    workload.apply().awaitBound(full);
  }

  private List<Field> lastWorker() {
    List<Field> workers = workload.active(pod -> Members.hasGpus(pod) && Pods.hasNode(pod));
    return workers.subList(workers.size() - 1, workers.size());
  }

  private void replace(List<Field> pods, int waiting) {
    int bound = workload.bound().size();
    workload.lose(pods);
    workload.awaitReplaced(pods, bound, waiting);
  }
}
