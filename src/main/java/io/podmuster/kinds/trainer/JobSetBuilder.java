package io.podmuster.kinds.trainer;

import static io.podmuster.kinds.trainer.TrainingRuntime.NODE;

import com.fasterxml.jackson.databind.node.LongNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.MergedTree;
import io.podmuster.model.Count;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Builds the JobSet that Trainer makes of a runtime and a TrainJob. Later steps win: the runtime,
 * each patch in its turn, then {@code spec.trainer}.
 */
final class JobSetBuilder {
  private final MergedTree tree = new MergedTree();
  private final TrainingRuntime runtime;
  private final Field trainJob;
  private final Field trainer;
  private final TrainerRelease release;

  /**
   * @param trainJob absent for a runtime that is judged alone
   */
  JobSetBuilder(TrainingRuntime runtime, Field trainJob, TrainerRelease release) {
    this.runtime = runtime;
    this.trainJob = trainJob;
    this.trainer = trainJob.get("spec", "trainer");
    this.release = release;
  }

  Field build() {
    Field jobSet = tree.root();
    Field template = runtime.object().get("spec", "template");
    for (String part : List.of("metadata", "spec")) {
      tree.copy(jobSet, part, template.get(part));
      tree.object(jobSet, part, template.get(part).path());
    }
    tree.copy(jobSet.get("metadata"), "name", trainJob.get("metadata", "name"));
    tree.copy(jobSet.get("spec"), "suspend", trainJob.get("spec", "suspend"));
    applyOverridesOfOlderReleases(jobSet);
    for (Field patch : trainJob.get("spec", "runtimePatches").items()) {
      tree.merge(jobSet, patch.get("trainingRuntimeSpec", "template"));
    }
    for (Field job : jobSet.get("spec", "replicatedJobs").items()) {
      applyTrainer(job);
      setPodCount(job);
    }

    return jobSet;
  }

  /** What 2.0 and 2.1 had in place of {@code runtimePatches}. */
  private void applyOverridesOfOlderReleases(Field jobSet) {
    Field spec = trainJob.get("spec");
    tree.mergeMember(jobSet.get("metadata"), "labels", spec.get("labels"));
    tree.mergeMember(jobSet.get("metadata"), "annotations", spec.get("annotations"));
    for (Field override : spec.get("podSpecOverrides").items()) {
      for (Field pod : targets(jobSet, override)) {
        override.entries().keySet().stream()
            .filter(member -> !member.equals("targetJobs"))
            .forEach(member -> tree.mergeMember(pod.get("spec"), member, override.get(member)));
      }
    }
    for (Field override : spec.get("podTemplateOverrides").items()) {
      for (Field pod : targets(jobSet, override)) {
        tree.mergeMember(pod, "metadata", override.get("metadata"));
        tree.mergeMember(pod, "spec", override.get("spec"));
      }
    }
  }

  private List<Field> targets(Field jobSet, Field override) {
    tree.spend(jobSet.get("spec", "replicatedJobs").node().size());
    Set<String> names = names(override.get("targetJobs"));
    return jobSet.get("spec", "replicatedJobs").items().stream()
        .filter(job -> names.contains(job.get("name").text()))
        .map(job -> job.get("template", "spec", "template"))
        .toList();
  }

  private void applyTrainer(Field job) {
    Field pod = job.get("template", "spec", "template", "spec");
    Field node = pod.get("containers").named(NODE).orElse(Field.ABSENT);
    boolean runsNodes = runtime.runsNodes(job, release);
    if (TrainingRuntime.isTrainerJob(job)) {
      for (String member : List.of("image", "command", "args")) {
        tree.copy(node, member, trainer.get(member));
      }
    } else if (runsNodes && node.get("image").isAbsent()) {
      // Whether MPI workers get the image differs by release, so its absence proves nothing.
      tree.copy(node, "image", trainer.get("image"));
    }
    if (runsNodes || TrainingRuntime.isTrainerJob(job)) {
      tree.upsert(node, "env", trainer.get("env"));
    }
    if (runsNodes) {
      overlayResources(node);
      addClaims(pod, node);
    }
  }

  private void overlayResources(Field node) {
    Field perNode = trainer.get("resourcesPerNode");
    if (perNode.isPresent()) {
      Field resources = tree.object(node, "resources", perNode.path());
      tree.mergeMember(resources, "requests", perNode.get("requests"));
      tree.mergeMember(resources, "limits", perNode.get("limits"));
    }
  }

  private void addClaims(Field pod, Field node) {
    Field perNode = trainer.get("resourceClaimsPerNode");
    if (perNode.items().isEmpty()) {
      return;
    }
    tree.upsert(pod, "resourceClaims", perNode);
    Field resources = tree.object(node, "resources", perNode.path());
    List<Field> earlier = resources.get("claims").items();
    tree.set(resources, "claims", Json.array(), perNode.path());
    Field uses = resources.get("claims");
    Set<String> added = new HashSet<>();
    for (Field claim : perNode.items()) {
      String name = claim.get("name").text();
      if (added.add(name)) {
        tree.append(uses, Json.object().put("name", name), claim.path());
      }
    }
    for (Field use : earlier) {
      if (!added.contains(use.get("name").text())) {
        tree.append(uses, use.node(), use.path());
      }
    }
  }

  /** Trainer writes one count to both {@code parallelism} and {@code completions}. */
  private void setPodCount(Field job) {
    Field spec = job.get("template", "spec");
    long jobs = Math.max(1, Count.of(job.get("replicas"), 1).value());
    Count count =
        nodes(job)
            .map(total -> new Count(total.value() / jobs, total.at()))
            .orElseGet(() -> Count.of(spec.get("parallelism"), 1));
    tree.set(spec, "parallelism", LongNode.valueOf(count.value()), count.at());
    tree.set(spec, "completions", LongNode.valueOf(count.value()), count.at());
  }

  /** The pods of all of a job's replicas, if a {@code numNodes} decides that. */
  private Optional<Count> nodes(Field job) {
    Field asked = trainer.get("numNodes");
    Field policy = runtime.mlPolicy();
    Field mpi = policy.get("mpi");
    if (asked.isPresent() && mpi.isPresent() && job.get("name").is(NODE)) {
      long nodes = Count.of(asked, 1).value();
      boolean launcherIsNode = mpi.get("runLauncherAsNode").isTrue();
      return Optional.of(new Count(launcherIsNode ? Math.max(nodes - 1, 1) : nodes, asked.path()));
    }
    if (!TrainingRuntime.isTrainerJob(job)) {
      return Optional.empty();
    }
    if (asked.isPresent() && mpi.isAbsent()) {
      return Optional.of(Count.of(asked, 1));
    }
    return policy.isPresent() ? Optional.of(Count.of(policy.get("numNodes"), 1)) : Optional.empty();
  }

  private static Set<String> names(Field list) {
    return list.items().stream().map(item -> item.get("name").text()).collect(Collectors.toSet());
  }
}
