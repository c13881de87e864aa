package io.podmuster.kinds.jobset;

import io.podmuster.json.Field;
import io.podmuster.kinds.core.Jobs;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.Count;
import io.podmuster.model.Domain;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.OperatorGroups;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.StartOrder;
import io.podmuster.model.Submission;
import io.podmuster.model.Supplies;
import io.podmuster.model.Workload;
import io.podmuster.schedulers.kubernetes.Native;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** JobSet, with one pod set for each replicated job. */
public final class JobSetAdapter {
  static final String EXCLUSIVE_TOPOLOGY = "alpha.jobset.sigs.k8s.io/exclusive-topology";
  private static final String NODE_SELECTOR_STRATEGY = "alpha.jobset.sigs.k8s.io/node-selector";

  private JobSetAdapter() {}

  static List<Workload> jobSet(Submission submission) {
    Field jobSet = submission.object();
    // An owner, such as a TrainJob, may make a group from the set's annotations.
    OperatorGroups.Policy policy =
        OperatorGroups.Policy.ofQueue(Field.ABSENT, Meta.controller(jobSet).isPresent());
    return List.of(
        submission
            .workload(podSets(jobSet, List.of()))
            .withDomains(domains(jobSet))
            .naming(Workload.NameUse.SERVICES)
            .with(groups(jobSet).with(policy)));
  }

  public static List<Domain> domains(Field jobSet) {
    List<Domain> domains = new ArrayList<>();
    for (Field job : jobSet.get("spec", "replicatedJobs").items()) {
      Field key = exclusiveTopology(job.get("template")).or(exclusiveTopology(jobSet));
      if (!key.text().isEmpty()) {
        domains.add(new Domain(key, Set.of(job.get("name").text()), true));
      }
    }
    return domains;
  }

  public static OperatorGroups groups(Field jobSet) {
    return OperatorGroups.NONE.askedBy(
        GroupRequest.of(
            GroupRequest.Type.CONTROLLER, jobSet.get("spec", "scheduling"), Native.SCHEDULER));
  }

  /**
   * The pod sets of a JobSet, or of the one that another workload will become.
   *
   * @param addedVolumes the names of those that the other workload's operator adds
   */
  public static List<PodSet> podSets(Field jobSet, List<String> addedVolumes) {
    List<String> volumes = new ArrayList<>(addedVolumes);
    for (Field policy : jobSet.get("spec", "volumeClaimPolicies").items()) {
      volumes.addAll(Lists.map(policy.get("templates").items(), Meta::name));
    }
    Supplies supplies = Supplies.restart(Supplies.Restart.ENDING_BY_DEFAULT).withVolumes(volumes);
    Map<String, Long> succeeded = new HashMap<>();
    JobSets.tallies(jobSet)
        .forEach(
            tally ->
                succeeded.merge(
                    tally.get("name").text(), tally.get("succeeded").numberOr(0), Long::sum));
    List<PodSet> sets = new ArrayList<>();
    for (Field job : jobSet.get("spec", "replicatedJobs").items()) {
      String name = job.get("name").text();
      PodSet set =
          Jobs.pods(name, job, job.get("template"), true)
              .withReplicas(Count.of(job.get("replicas"), 1))
              .withOrder(order(jobSet, job, sets))
              .withSupplies(supplies)
              .withSucceededReplicas(succeeded.getOrDefault(name, 0L));
      sets.add(
          set.asLauncher(
              set.total() == 1
                  && (Roles.launches(name)
                      || set.order().filter(StartOrder::waitsForRunningPods).isPresent())));
    }
    return sets;
  }

  private static Optional<StartOrder> order(Field jobSet, Field job, List<PodSet> earlier) {
    Optional<StartOrder> waiting = waitsForOtherJobs(jobSet, job, earlier);
    Field exclusive = exclusiveTopology(job.get("template")).or(exclusiveTopology(jobSet));
    if (exclusive.isAbsent()) {
      return waiting;
    }
    // JobSet's own webhook refuses the other pods of a Job until its first pod has a node.
    String because =
        "under exclusive topology a Job's other pods are created only once its first has a node";
    return Optional.of(
        waiting
            .map(order -> order.withAtOnce(1))
            .orElse(
                StartOrder.limitedTo(
                    1, exclusive.path(), because, "Remove the exclusive topology.")));
  }

  private static Field exclusiveTopology(Field object) {
    return object.annotation(NODE_SELECTOR_STRATEGY).isPresent()
        ? Field.ABSENT
        : object.annotation(EXCLUSIVE_TOPOLOGY);
  }

  private static Optional<StartOrder> waitsForOtherJobs(
      Field jobSet, Field job, List<PodSet> earlier) {
    String name = job.get("name").text();
    Field dependsOn = job.get("dependsOn");
    Set<String> after = new LinkedHashSet<>();
    Set<String> afterEndOf = new HashSet<>();
    for (Field dependency : dependsOn.items()) {
      after.add(dependency.get("name").text());
      if (dependency.get("status").is("Complete")) {
        afterEndOf.add(dependency.get("name").text());
      }
    }
    if (!after.isEmpty()) {
      return Optional.of(
          StartOrder.after(
              new StartOrder.Trigger(after, afterEndOf),
              dependsOn.path(),
              "job " + name + " is created only after " + String.join(" and ", after)));
    }
    Field startup = jobSet.get("spec", "startupPolicy", "startupPolicyOrder");
    if (startup.is("InOrder") && !earlier.isEmpty()) {
      String previous = earlier.get(earlier.size() - 1).role();
      return Optional.of(
          StartOrder.after(
              Set.of(previous),
              startup.path(),
              "under InOrder job " + name + " is created only once " + previous + " is ready"));
    }
    return Optional.empty();
  }
}
