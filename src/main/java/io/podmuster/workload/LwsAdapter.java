package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** LeaderWorkerSet, alone or as a role of a DisaggregatedSet. It always has both pod sets. */
public final class LwsAdapter {
  public static final String LEADER = "leader";
  public static final String WORKER = "worker";

  private LwsAdapter() {}

  static List<Workload> leaderWorkerSet(Submission submission) {
    return List.of(submission.workload(podSets(submission.object())));
  }

  static List<Workload> disaggregatedSet(Submission submission) {
    List<Workload> roles = new ArrayList<>();
    for (Field role : submission.object().get("spec", "roles").items()) {
      roles.add(submission.workload(Kinds.LEADER_WORKER_SET, role, podSets(role)));
    }
    // Without roles there is still an object to judge.
    return roles.isEmpty() ? List.of(submission.workload(List.of())) : roles;
  }

  private static List<PodSet> podSets(Field lws) {
    Field group = lws.get("spec", "leaderWorkerTemplate");
    Field worker = group.get("workerTemplate");
    Field size = group.get("size");
    Count replicas = Count.of(lws.get("spec", "replicas"), 1);
    Count workers = new Count(Count.of(size, 1).value() - 1, size.path());
    return List.of(
        PodSet.of(LEADER, group, group.get("leaderTemplate").or(worker), new Count(1, size.path()))
            .withReplicas(replicas),
        PodSet.of(WORKER, group, worker, workers)
            .withReplicas(replicas)
            .withOrder(workerOrder(lws)));
  }

  private static Optional<StartOrder> workerOrder(Field lws) {
    Field startup = lws.get("spec", "startupPolicy");
    if (startup.is("LeaderReady")) {
      return Optional.of(
          StartOrder.after(
              Set.of(LEADER),
              startup.path(),
              "under LeaderReady workers are created only once their leader is ready"));
    }
    Field exclusive = lws.annotation(LwsKeys.EXCLUSIVE_TOPOLOGY);
    if (exclusive.isPresent()) {
      return Optional.of(
          StartOrder.after(
              Set.of(LEADER),
              exclusive.path(),
              "under exclusive topology workers are created only once their leader has a node"));
    }
    return Optional.empty();
  }
}
