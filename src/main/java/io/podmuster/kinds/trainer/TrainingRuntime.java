package io.podmuster.kinds.trainer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.model.Workload;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * A TrainingRuntime or ClusterTrainingRuntime.
 *
 * @param object the runtime; seen from a TrainJob, its paths lead through {@code spec.runtimeRef}
 * @param certain false if the TrainJob may run from an older snapshot that could not be read
 */
public record TrainingRuntime(Field object, boolean certain) {
  /** The name of the job, and of the container, that Trainer treats as the training nodes. */
  public static final String NODE = "node";

  /** The label on a Job template that says which part of a TrainJob configures it. */
  public static final String ANCESTOR = "trainer.kubeflow.org/trainjob-ancestor-step";

  /** The runtime that a TrainJob was merged with, or that is itself the workload. */
  public static Optional<TrainingRuntime> of(Workload workload) {
    return workload.runtime().map(used -> new TrainingRuntime(used.object(), used.certain()));
  }

  /** The runtime that a TrainJob names, whatever snapshot it has. */
  static Lookup lookUp(Field trainJob, String namespace, ClusterView cluster) {
    return kindFor(trainJob)
        .map(
            kind -> cluster.get(kind, namespace, trainJob.get("spec", "runtimeRef", "name").text()))
        .orElseGet(() -> new Lookup.Unknown("the runtime is of no kind of Trainer's"));
  }

  /** The kind that a TrainJob's {@code runtimeRef} names; empty if it is none of Trainer's. */
  public static Optional<Kind> kindFor(Field trainJob) {
    Field reference = trainJob.get("spec", "runtimeRef");
    String group = reference.get("apiGroup").textOr(Trainer.TRAIN_JOB.group());
    String name = reference.get("kind").textOr(Trainer.CLUSTER_TRAINING_RUNTIME.name());
    return Lists.first(
        List.of(Trainer.TRAINING_RUNTIME, Trainer.CLUSTER_TRAINING_RUNTIME),
        kind -> kind.group().equals(group) && kind.name().equals(name));
  }

  /** The TrainJob's snapshot if it has one, else the runtime that it names. */
  static Optional<TrainingRuntime> find(Field trainJob, String namespace, ClusterView cluster) {
    Field reference = trainJob.get("spec", "runtimeRef");
    String name = reference.get("name").text();
    Kind kind = kindFor(trainJob).orElse(null);
    if (kind == null || name.isEmpty()) {
      return Optional.empty();
    }
    Lookup snapshot =
        Meta.uid(trainJob).isEmpty()
            ? new Lookup.Absent()
            : cluster.get(Kinds.CONFIG_MAP, namespace, Meta.name(trainJob) + "-runtime-snapshot");
    Optional<Field> own =
        snapshot.found().filter(map -> Meta.controller(map).get("uid").is(Meta.uid(trainJob)));
    if (own.isPresent()) {
      FieldPath path = reference.path().into("the snapshot of " + kind + " " + name);
      return parse(own.get().get("data", "runtime").text())
          .map(node -> Field.at(node, path))
          .filter(runtime -> kind.describes(runtime) && Meta.name(runtime).equals(name))
          .map(runtime -> new TrainingRuntime(runtime, true));
    }
    // A TrainJob that is only now being created has a uid, but no resourceVersion and no snapshot.
    boolean certain = !(snapshot instanceof Lookup.Unknown) || !Meta.isStored(trainJob);
    FieldPath path = reference.path().into(kind + " " + name);
    return cluster
        .get(kind, namespace, name)
        .found()
        .map(runtime -> new TrainingRuntime(Field.at(runtime.node(), path), certain));
  }

  private static Optional<JsonNode> parse(String yaml) {
    try {
      return Optional.ofNullable(Yaml.MAPPER.readTree(yaml));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public Field mlPolicy() {
    return object.get("spec", "mlPolicy");
  }

  public Field podGroupPolicy() {
    return object.get("spec", "podGroupPolicy");
  }

  /** The replicated jobs before any patch. */
  public Field jobs() {
    return object.get("spec", "template", "spec", "replicatedJobs");
  }

  public static boolean isTrainerJob(Field job) {
    return job.get("template").label(ANCESTOR).is("trainer");
  }

  /** Whether {@code resourcesPerNode} and {@code resourceClaimsPerNode} apply to a job. */
  public boolean runsNodes(Field job, TrainerRelease release) {
    Field mpi = mlPolicy().get("mpi");
    if (mpi.isAbsent()) {
      return mlPolicy().isPresent() && isTrainerJob(job);
    }
    boolean launcherIsNode = mpi.get("runLauncherAsNode").isTrue();
    boolean named = job.get("name").is(NODE);
    return release.isBeforeDra()
        ? isTrainerJob(job) || (launcherIsNode && named)
        : named || (launcherIsNode && isTrainerJob(job));
  }

  /** A mapper is slow to make, and most TrainJobs are judged without a snapshot. */
  private static final class Yaml {
    static final YAMLMapper MAPPER = new YAMLMapper();
  }
}
