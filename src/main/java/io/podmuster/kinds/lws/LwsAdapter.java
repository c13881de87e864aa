package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Count;
import io.podmuster.model.Domain;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** LeaderWorkerSet, alone or as a role of a DisaggregatedSet. It always has both pod sets. */
final class LwsAdapter {
  private LwsAdapter() {}

  static List<Workload> leaderWorkerSet(Submission submission) {
    return List.of(asSet(submission, submission.object()));
  }

  static List<Workload> disaggregatedSet(Submission submission) {
    List<Workload> roles = new ArrayList<>();
    for (Field role : submission.object().get("spec", "roles").items()) {
      Field ownQueue = role.label(KueueKeys.QUEUE_NAME);
      Workload set = asSet(submission, role);
      roles.add(ownQueue.isPresent() ? set.withQueue(ownQueue) : set);
    }
    // Without roles there is still an object to judge.
    return roles.isEmpty() ? List.of(submission.workload(List.of())) : roles;
  }

  private static Workload asSet(Submission submission, Field lws) {
    PodSet.Numbering numbering =
        lws.get("spec", "groupIdentity").is("Hash")
            ? PodSet.Numbering.WITHIN_REPLICA
            : PodSet.Numbering.ALL;
    List<PodSet> sets = Lists.map(podSets(lws), set -> set.withNumbering(numbering));
    Field exclusive = lws.annotation(LwsKeys.EXCLUSIVE_TOPOLOGY);
    return submission
        .workload(Lws.LEADER_WORKER_SET, lws, sets)
        .withDomains(
            exclusive.text().isEmpty()
                ? List.of()
                : List.of(new Domain(exclusive, Set.of(Roles.LEADER, Roles.WORKER), true)))
        .naming(Workload.NameUse.SERVICES)
        .with(LwsPodGroups.askedFor(lws, sets.get(0), submission.settings()));
  }

  private static List<PodSet> podSets(Field lws) {
    Field group = lws.get("spec", "leaderWorkerTemplate");
    Field worker = group.get("workerTemplate");
    Field size = group.get("size");
    Count replicas = Count.of(lws.get("spec", "replicas"), 1);
    Count workers = new Count(Count.of(size, 1).value() - 1, size.path());
    Supplies supplies =
        Supplies.restart(Supplies.Restart.ALWAYS)
            .withClaimTemplates(group.get("volumeClaimTemplates"));
    return List.of(
        PodSet.of(
                Roles.LEADER,
                group,
                group.get("leaderTemplate").or(worker),
                new Count(1, size.path()))
            .withReplicas(replicas)
            .withSupplies(supplies),
        PodSet.of(Roles.WORKER, group, worker, workers)
            .withReplicas(replicas)
            .withSupplies(supplies)
            .withOrder(workerOrder(lws))
            .unusedIf(workers.value() == 0));
  }

  private static Optional<StartOrder> workerOrder(Field lws) {
    Field startup = lws.get("spec", "startupPolicy");
    if (startup.is("LeaderReady")) {
      return Optional.of(
          StartOrder.after(
              Set.of(Roles.LEADER),
              startup.path(),
              "under LeaderReady workers are created only once their leader is ready"));
    }
    Field exclusive = lws.annotation(LwsKeys.EXCLUSIVE_TOPOLOGY);
    if (exclusive.isPresent()) {
      return Optional.of(
          StartOrder.after(
              Set.of(Roles.LEADER),
              exclusive.path(),
              "under exclusive topology workers are created only once their leader has a node"));
    }
    return Optional.empty();
  }
}
