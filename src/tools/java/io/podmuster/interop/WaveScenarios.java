package io.podmuster.interop;

import static io.podmuster.interop.Lane.NODES;
import static io.podmuster.interop.Scenario.noHarm;
import static io.podmuster.interop.Scenario.whole;
import static org.assertj.core.api.Assertions.assertThat;

import io.podmuster.json.Field;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.stream.Stream;

/** Workloads whose pods are not all created at once. */
final class WaveScenarios {
  private WaveScenarios() {}

  static Stream<Scenario> all() {
    return Stream.of(
        whole("waves/initializer-too-little-room", WaveScenarios::trainersWithoutRoom),
        noHarm("waves/initializer-success", WaveScenarios::trainersWithRoom),
        whole("waves/second-batch", WaveScenarios::secondBatch),
        noHarm("waves/smaller-last-batch", WaveScenarios::smallerLastBatch),
        whole("waves/leader-ready-too-little-room", WaveScenarios::workersWithoutRoom),
        noHarm("waves/leader-ready-lost-leader", WaveScenarios::lostLeader),
        whole("waves/new-leader-beside-old-workers", WaveScenarios::newLeaderBesideOldWorkers),
        noHarm("launcher/trainjob-success", lane -> launcherEnds(lane, true)),
        noHarm("launcher/trainjob-failure", lane -> launcherEnds(lane, false)),
        whole("launcher/trainjob-outside-the-gang", WaveScenarios::launcherAfterItsWorkers),
        whole("launcher/mpijob-as-a-worker", WaveScenarios::launcherAsAWorker));
  }

  private static void trainersWithoutRoom(Lane lane) {
    initialized(lane, NODES + 1).awaitWaiting(0, NODES + 1, Stuck.TOO_LARGE).leave();
  }

  private static void trainersWithRoom(Lane lane) {
    Workload job = initialized(lane, NODES).awaitBound(NODES);
    job.succeed(job.active());
    lane.startGangOn(NODES);
  }

  private static Workload initialized(Lane lane, int trainers) {
    Workload job = lane.workload("trainjob-initializer").scale(trainers).awaitBound(1);
    job.succeed(job.active());
    return job;
  }

  /**
   * Every node is cordoned at first, so that the whole batch exists before any of it could start.
   */
  private static void secondBatch(Lane lane) {
    Workload job =
        lane.workload("job-batches").set("COMPLETIONS", 2 * NODES).apply().awaitBound(NODES);
    lane.cordon(true, 0, 1, 2);
    job.succeed(job.active());
    job.awaitWaiting(0, NODES, Stuck.CORDONED);
    lane.cordon(false, 0, 1);
    job.awaitWaiting(0, NODES, Stuck.CORDONED);
    lane.cordon(false, 2);
    job.awaitBound(NODES).succeed(job.active());
    lane.startGangOn(NODES);
  }

  /** One pod is followed while the others still run, and the last runs alone. */
  private static void smallerLastBatch(Lane lane) {
    Workload job =
        lane.workload("job-batches").set("COMPLETIONS", NODES + 2).apply().awaitBound(NODES);
    job.succeed(job.active().subList(0, 1));
    job.awaitBound(NODES).succeed(job.active());
    job.awaitBound(1).succeed(job.active());
    lane.startGangOn(NODES);
  }

  private static void workersWithoutRoom(Lane lane) {
    leaderFirst(lane).scale(NODES + 1).awaitWaiting(1, NODES, Stuck.TOO_LARGE).leave();
  }

  private static void lostLeader(Lane lane) {
    Workload set = leaderFirst(lane).apply().awaitBound(NODES);
    List<Field> old = set.active();
    set.lose(set.active(WaveScenarios::isLeader));
    set.awaitReplaced(old, NODES, 0);
    set.leave();
  }

  private static Workload leaderFirst(Lane lane) {
    return Subject.LWS_REPLICA.in(lane, "w").set("STARTUP", "LeaderReady");
  }

  /** The new workers cannot be made until the old ones, whose names they take, have gone. */
  private static void newLeaderBesideOldWorkers(Lane lane) {
    Workload set = Subject.LWS_REPLICA.in(lane, "w").apply().awaitBound(NODES);
    List<Field> old = set.active();
    List<Field> workers = set.active(pod -> !isLeader(pod));
    setSlowToStop(lane, workers, "'yes'");
    set.lose(set.active(WaveScenarios::isLeader));
    set.awaitGone(old);
    if (lane.scheduler() == Provider.KAI) {
      // KAI writes nothing on the pods of a group that lacks members.
      set.awaitActive(1).explained(Stuck.MEMBERS_MISSING);
      lane.awaitRound();
      assertThat(set.bound()).isEmpty();
    } else {
      set.awaitWaiting(0, 1, Stuck.MEMBERS_MISSING);
    }
    setSlowToStop(lane, workers, "null");
    set.awaitBound(NODES).leave();
  }

  private static void setSlowToStop(Lane lane, List<Field> pods, String value) {
    String patch = "metadata: {annotations: {%s: %s}}".formatted(LivePods.SLOW_TO_STOP, value);
    pods.forEach(pod -> lane.api().patch(Kinds.POD, Meta.name(pod), patch));
  }

  private static void launcherEnds(Lane lane, boolean well) {
    Workload job = lane.workload("trainjob-mpi").apply().awaitBound(NODES);
    List<Field> launcher =
        job.active(pod -> pod.label("jobset.sigs.k8s.io/replicatedjob-name").is("launcher"));
    if (well) {
      job.succeed(launcher);
    } else {
      job.fail(launcher.get(0));
    }
    job.awaitStopped();
    lane.startGangOn(NODES);
  }

  /** No gang can hold a launcher that is made after its workers are ready, so apply must say so. */
  private static void launcherAfterItsWorkers(Lane lane) {
    for (String level : List.of("workload", "role")) {
      lane.workload("trainjob-mpi", level)
          .level(level)
          .scale(NODES + 1)
          .warnedOf("gang.launcher-outside")
          .awaitWaiting(NODES, 1, Stuck.TOO_LARGE_AT_ONCE)
          .delete();
    }
  }

  private static void launcherAsAWorker(Lane lane) {
    lane.workload("mpijob-launcher-as-worker")
        .apply()
        .awaitWaiting(0, NODES + 1, Stuck.TOO_LARGE)
        .delete();
    lane.workload("mpijob-launcher-as-worker", "split")
        .level("role")
        .apply()
        .warnedOf("gang.launcher-outside");
  }

  private static boolean isLeader(Field pod) {
    return pod.label(LwsKeys.WORKER_INDEX).is("0");
  }
}
