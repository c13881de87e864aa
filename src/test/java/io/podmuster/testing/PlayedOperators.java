package io.podmuster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kinds.jobset.JobSets;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kinds.ray.Ray;
import io.podmuster.kinds.trainer.Trainer;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/**
 * Plays the part of LWS, JobSet, Trainer, KubeRay and the Kubeflow operators: makes the children
 * that each would make, with their labels and owner references. Kubernetes' own controllers are the
 * store's business. {@code RecordingsTest} holds the children to what the real operators made,
 * wherever there is a {@link Recording}.
 */
public final class PlayedOperators {
  /** A cluster, real or not, with one namespace. */
  public interface Store {
    Field create(JsonNode object);

    Field read(Kind kind, String name);

    /** The pods with this label, once there are so many. */
    List<Field> pods(String label, String value, int count);
  }

  private final Store store;

  public PlayedOperators(Store store) {
    this.store = store;
  }

  /** Creates each document and everything below it, and returns the last. */
  public Field run(String yaml) {
    Field last = Field.ABSENT;
    for (Field document : Fixtures.documents(yaml)) {
      last = start(document.node());
    }
    return last;
  }

  private Field start(JsonNode manifest) {
    Field object = store.create(manifest);
    Field spec = object.get("spec");
    String name = Meta.name(object);
    switch (object.get("kind").text()) {
      case "LeaderWorkerSet" -> leaders(object, "rev1").forEach(leader -> workers(object, leader));
      case "DisaggregatedSet" ->
          spec.get("roles").items().forEach(role -> start(PlayedLws.ofRole(object, role)));
      case "TrainJob" -> start(child(object, JobSets.JOB_SET, name, jobSetSpec(spec)));
      case "JobSet" ->
          spec.get("replicatedJobs").items().stream()
              .filter(job -> job.get("dependsOn").isAbsent())
              .forEach(job -> jobs(object, job));
      case "CronJob" ->
          start(child(object, Kinds.JOB, name + "-1", spec.get("jobTemplate", "spec")));
      case "RayJob" -> start(PlayedRay.clusterOfJob(object));
      case "RayService" ->
          start(child(object, Ray.RAY_CLUSTER, name + "-a", spec.get("rayClusterConfig")));
      case "RayCluster" -> PlayedRay.pods(object).forEach(store::create);
      case "MPIJob" -> mpi(object);
      case "PyTorchJob" -> pyTorch(object);
      default -> {
        /* Kubernetes runs it, or it has no pods. */
      }
    }
    return object;
  }

  /** The runtime's JobSet. Of the TrainJob's overrides, only {@code numNodes} is played. */
  private Field jobSetSpec(Field trainJobSpec) {
    Field runtime =
        store.read(Trainer.TRAINING_RUNTIME, trainJobSpec.get("runtimeRef", "name").text());
    JsonNode spec = runtime.get("spec", "template", "spec").node().deepCopy();
    Field nodes = trainJobSpec.get("trainer", "numNodes");
    for (JsonNode job : spec.path("replicatedJobs")) {
      if (nodes.isPresent() && job.path("name").asText().equals("node")) {
        long count = nodes.numberOr(1);
        job.withObject("/template/spec").put("parallelism", count).put("completions", count);
      }
    }
    return Field.of(spec);
  }

  /** Makes a MiniCluster's Job. */
  public void brokers(Field miniCluster) {
    String name = Meta.name(miniCluster);
    Field spec = miniCluster.get("spec");
    Field job =
        Fixtures.object(
            """
            {completionMode: Indexed, parallelism: %1$s, completions: %1$s, template: {
              metadata: {labels: %2$s},
              spec: {schedulerName: %3$s, restartPolicy: OnFailure, containers: [{name: main, image: flux}]}}}
            """
                .formatted(
                    spec.get("size").node(),
                    spec.get("pod", "labels").node(),
                    spec.get("pod", "schedulerName").text()));
    ObjectNode made = child(miniCluster, Kinds.JOB, name, job);
    withLabels(
        made.withObject("/spec/template"), Map.of("app", "flux-operator", "hpa-selector", name));
    store.create(made);
  }

  /** Makes an LWS's leader StatefulSet or Deployment, and returns the leaders. */
  public List<Field> leaders(Field lws, String revision) {
    store.create(PlayedLws.leaders(lws, revision));
    return store.pods(
        PlayedLws.LEADER_OF, Meta.name(lws), (int) lws.get("spec", "replicas").numberOr(1));
  }

  /** The template of an LWS's leader StatefulSet or Deployment. */
  public static ObjectNode leaderTemplate(Field lws, String revision) {
    return PlayedLws.leaderTemplate(lws, revision);
  }

  /** Makes a leader's worker StatefulSet, unless the workers must wait for the leader. */
  private void workers(Field lws, Field leader) {
    if (!lws.get("spec", "startupPolicy").is("LeaderReady")
        && lws.annotation(LwsKeys.EXCLUSIVE_TOPOLOGY).isAbsent()) {
      addWorkers(lws, leader);
    }
  }

  public void addWorkers(Field lws, Field leader) {
    store.create(PlayedLws.workers(lws, leader));
  }

  /** Makes the Jobs of one replicated job. */
  public void jobs(Field jobSet, Field replicatedJob) {
    PlayedJobSet.jobs(jobSet, replicatedJob).forEach(store::create);
  }

  private void mpi(Field job) {
    String prefix = "training.kubeflow.org/";
    String name = Meta.name(job);
    Field specs = job.get("spec", "mpiReplicaSpecs");
    Function<String, Map<String, String>> labels =
        role ->
            Map.of(
                prefix + "operator-name",
                "mpi-operator",
                prefix + "job-name",
                name,
                prefix + "job-role",
                role);
    for (int i = 0; i < specs.get("Worker", "replicas").numberOr(0); i++) {
      store.create(
          withLabels(
              pod(
                  job,
                  name + "-worker-" + i,
                  specs.get("Worker", "template"),
                  labels.apply("worker")),
              Map.of(prefix + "replica-index", "" + i)));
    }
    ObjectNode launcher =
        Json.object()
            .set("template", labelled(specs.get("Launcher", "template"), labels.apply("launcher")));
    launcher
        .withObject("/template/spec")
        .putIfAbsent("restartPolicy", launcher.textNode("OnFailure"));
    store.create(
        withLabels(
            child(job, Kinds.JOB, name + "-launcher", Field.of(launcher)), Map.of("app", name)));
  }

  private void pyTorch(Field job) {
    String prefix = "training.kubeflow.org/";
    job.get("spec", "pytorchReplicaSpecs")
        .entries()
        .forEach(
            (type, spec) -> {
              String role = type.toLowerCase(Locale.ROOT);
              for (int i = 0; i < spec.get("replicas").numberOr(1); i++) {
                store.create(
                    pod(
                        job,
                        Meta.name(job) + "-" + role + "-" + i,
                        spec.get("template"),
                        Map.of(prefix + "replica-type", role, prefix + "replica-index", "" + i)));
              }
            });
  }

  public static ObjectNode pod(
      Field owner, String name, Field template, Map<String, String> labels) {
    ObjectNode pod = child(owner, Kinds.POD, name, template.get("spec"));
    pod.withObjectProperty("metadata")
        .setAll(labelled(template, labels).withObjectProperty("metadata"));
    return pod;
  }

  public static ObjectNode child(Field owner, Kind kind, String name, Field spec) {
    ObjectNode child =
        Fixtures.tree(
            """
        {apiVersion: %s, kind: %s, metadata: {name: %s, ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: '%s', controller: true}]}}
        """
                .formatted(
                    kind.apiVersion(),
                    kind,
                    name,
                    owner.get("apiVersion").text(),
                    owner.get("kind").text(),
                    Meta.name(owner),
                    Meta.uid(owner)));
    return child.set("spec", spec.node().deepCopy());
  }

  public static ObjectNode labelled(Field template, Map<String, String> labels) {
    return withLabels(template.node().deepCopy(), labels);
  }

  static ObjectNode withLabels(ObjectNode object, Map<String, String> labels) {
    labels.forEach(object.withObject("/metadata/labels")::put);
    return object;
  }

  static ObjectNode withAnnotations(ObjectNode object, Map<String, String> annotations) {
    annotations.forEach(object.withObject("/metadata/annotations")::put);
    return object;
  }
}
