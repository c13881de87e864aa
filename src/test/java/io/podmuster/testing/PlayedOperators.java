package io.podmuster.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.LwsKeys;
import io.podmuster.kube.Meta;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Plays the part of LWS, JobSet, Trainer, KubeRay, the Kubeflow operators and the Flux operator:
 * makes the children that each would make, with their labels and owner references. Kubernetes' own
 * controllers are the store's business.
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
          spec.get("roles")
              .items()
              .forEach(
                  role ->
                      start(
                          child(
                              object,
                              Kinds.LEADER_WORKER_SET,
                              name + "-" + role.get("name").text(),
                              role.get("spec"))));
      case "TrainJob" ->
          start(
              child(
                  object,
                  Kinds.JOB_SET,
                  name,
                  store
                      .read(Kinds.TRAINING_RUNTIME, spec.get("runtimeRef", "name").text())
                      .get("spec", "template", "spec")));
      case "JobSet" ->
          spec.get("replicatedJobs").items().stream()
              .filter(job -> job.get("dependsOn").isAbsent())
              .forEach(job -> jobs(object, job));
      case "CronJob" ->
          start(child(object, Kinds.JOB, name + "-1", spec.get("jobTemplate", "spec")));
      case "RayJob" ->
          start(child(object, Kinds.RAY_CLUSTER, name + "-a", spec.get("rayClusterSpec")));
      case "RayService" ->
          start(child(object, Kinds.RAY_CLUSTER, name + "-a", spec.get("rayClusterConfig")));
      case "RayCluster" -> ray(object);
      case "MPIJob" -> mpi(object);
      case "PyTorchJob" -> pyTorch(object);
      default -> {
        /* Kubernetes runs it, or it has no pods. */
      }
    }
    return object;
  }

  /** Makes an LWS's leader StatefulSet or Deployment, and returns the leaders. */
  public List<Field> leaders(Field lws, String revision) {
    boolean hash = lws.get("spec", "groupIdentity").is("Hash");
    int replicas = (int) lws.get("spec", "replicas").numberOr(1);
    Map<String, String> selector = Map.of(LwsKeys.NAME, Meta.name(lws), LwsKeys.WORKER_INDEX, "0");
    ObjectNode spec = replicated(leaderTemplate(lws, revision), selector, replicas);
    if (!hash) {
      spec.put("podManagementPolicy", "Parallel").put("serviceName", Meta.name(lws));
    }
    store.create(
        child(lws, hash ? Kinds.DEPLOYMENT : Kinds.STATEFUL_SET, Meta.name(lws), Field.of(spec)));
    return store.pods("leader-of", Meta.name(lws), replicas);
  }

  /** The template of an LWS's leader StatefulSet or Deployment. */
  public static ObjectNode leaderTemplate(Field lws, String revision) {
    Field group = lws.get("spec", "leaderWorkerTemplate");
    ObjectNode template =
        labelled(
            group.get("leaderTemplate").or(group.get("workerTemplate")),
            Map.of(
                LwsKeys.NAME,
                Meta.name(lws),
                LwsKeys.WORKER_INDEX,
                "0",
                LwsKeys.REVISION,
                revision,
                "leader-of",
                Meta.name(lws)));
    ObjectNode annotations =
        template
            .withObject("/metadata/annotations")
            .put(LwsKeys.SIZE, "" + group.get("size").numberOr(1));
    if (lws.get("spec", "groupIdentity").is("Hash")) {
      annotations.put(LwsKeys.GROUP_IDENTITY, "Hash");
    }
    template.withObjectProperty("spec").put("subdomain", Meta.name(lws));
    return template;
  }

  /** Makes a leader's worker StatefulSet, unless the workers must wait for the leader. */
  private void workers(Field lws, Field leader) {
    if (!lws.get("spec", "startupPolicy").is("LeaderReady")
        && lws.annotation(LwsKeys.EXCLUSIVE_TOPOLOGY).isAbsent()) {
      addWorkers(lws, leader);
    }
  }

  public void addWorkers(Field lws, Field leader) {
    Map<String, String> labels = new HashMap<>(Meta.labels(leader));
    labels
        .keySet()
        .retainAll(Set.of(LwsKeys.NAME, LwsKeys.GROUP_INDEX, LwsKeys.GROUP_KEY, LwsKeys.REVISION));
    labels.put("worker-of", Meta.name(leader));
    ObjectNode template =
        labelled(lws.get("spec", "leaderWorkerTemplate", "workerTemplate"), labels);
    Field size = leader.annotation(LwsKeys.SIZE);
    ObjectNode annotations =
        template
            .withObject("/metadata/annotations")
            .put(LwsKeys.SIZE, size.text())
            .put(LwsKeys.LEADER_NAME, Meta.name(leader));
    if (leader.annotation(LwsKeys.GROUP_IDENTITY).isPresent()) {
      annotations.put(LwsKeys.GROUP_IDENTITY, "Hash");
    }
    ObjectNode spec =
        replicated(template, labels, size.numberInText().orElseThrow() - 1)
            .put("podManagementPolicy", "Parallel")
            .put("serviceName", Meta.name(lws));
    spec.putObject("ordinals").put("start", 1);
    store.create(child(leader, Kinds.STATEFUL_SET, Meta.name(leader), Field.of(spec)));
  }

  /** Makes the Jobs of one replicated job. */
  public void jobs(Field jobSet, Field replicatedJob) {
    String prefix = "jobset.sigs.k8s.io/";
    String role = replicatedJob.get("name").text();
    for (int i = 0; i < replicatedJob.get("replicas").numberOr(1); i++) {
      Field spec = replicatedJob.get("template", "spec");
      ObjectNode job = child(jobSet, Kinds.JOB, Meta.name(jobSet) + "-" + role + "-" + i, spec);
      job.withObjectProperty("spec")
          .put("completionMode", "Indexed")
          .set(
              "template",
              labelled(
                  spec.get("template"),
                  Map.of(
                      prefix + "jobset-name",
                      Meta.name(jobSet),
                      prefix + "jobset-uid",
                      Meta.uid(jobSet),
                      prefix + "replicatedjob-name",
                      role,
                      prefix + "job-index",
                      "" + i)));
      store.create(job);
    }
  }

  private void ray(Field cluster) {
    String name = Meta.name(cluster);
    store.create(
        pod(
            cluster,
            name + "-head",
            cluster.get("spec", "headGroupSpec", "template"),
            Map.of("ray.io/node-type", "head", "ray.io/group", "headgroup")));
    for (Field group : cluster.get("spec", "workerGroupSpecs").items()) {
      String role = group.get("groupName").text();
      for (int i = 0; i < group.get("replicas").numberOr(0); i++) {
        store.create(
            pod(
                cluster,
                name + "-" + role + "-" + i,
                group.get("template"),
                Map.of(
                    "ray.io/node-type",
                    "worker",
                    "ray.io/group",
                    role,
                    "ray.io/worker-group-replica-index",
                    "" + i)));
      }
    }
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
          pod(job, name + "-worker-" + i, specs.get("Worker", "template"), labels.apply("worker")));
    }
    ObjectNode launcher =
        Json.object()
            .set("template", labelled(specs.get("Launcher", "template"), labels.apply("launcher")));
    store.create(child(job, Kinds.JOB, name + "-launcher", Field.of(launcher)));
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
    ObjectNode copy = template.node().deepCopy();
    labels.forEach(copy.withObject("/metadata/labels")::put);
    return copy;
  }

  private static ObjectNode replicated(
      ObjectNode template, Map<String, String> selector, long replicas) {
    ObjectNode spec = Json.object().put("replicas", replicas).set("template", template);
    selector.forEach(spec.withObject("/selector/matchLabels")::put);
    return spec;
  }
}
