package io.podmuster.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.json.Json;
import io.podmuster.json.Origins;
import io.podmuster.kube.Kinds;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** RayCluster, and the RayJob and RayService that make one. A worker group's role is its name. */
public final class RayAdapter {
  public static final String HEAD = "head";
  public static final String SUBMITTER = "submitter";

  /** The pod set of a worker group that is itself named "head". No group can have this name. */
  public static final String WORKERS_NAMED_HEAD = "head (workers)";

  /** The label that the hosts of one multi-host replica share. */
  public static final String REPLICA_NAME = "ray.io/worker-group-replica-name";

  private RayAdapter() {}

  static List<Workload> cluster(Submission submission) {
    return List.of(submission.workload(podSets(submission.object().get("spec"))));
  }

  static List<Workload> job(Submission submission) {
    Field spec = submission.object().get("spec");
    List<PodSet> sets = podSets(spec.get("rayClusterSpec"));
    Field submitter = spec.get("submitterPodTemplate");
    if (submitter.isPresent()
        && spec.get("submissionMode").textOr("K8sJobMode").equals("K8sJobMode")) {
      sets.add(
          PodSet.of(SUBMITTER, submitter, submitter, new Count(1, submitter.path())).asHelper());
    }
    return List.of(parentOfCluster(submission, spec.get("rayClusterSpec"), sets));
  }

  static List<Workload> service(Submission submission) {
    Field cluster = submission.object().get("spec", "rayClusterConfig");
    return List.of(parentOfCluster(submission, cluster, podSets(cluster)));
  }

  /** KubeRay copies the parent's labels and annotations to the cluster. */
  private static Workload parentOfCluster(
      Submission submission, Field clusterSpec, List<PodSet> sets) {
    ObjectNode cluster = Json.object();
    cluster.set("metadata", submission.object().get("metadata").node());
    cluster.set("spec", clusterSpec.node());
    Origins origins = new Origins();
    origins.put(cluster, "spec", clusterSpec.path());
    return submission.workload(
        Kinds.RAY_CLUSTER, Field.computed(cluster, FieldPath.ROOT, origins), sets);
  }

  private static List<PodSet> podSets(Field cluster) {
    List<PodSet> sets = new ArrayList<>();
    Field head = cluster.get("headGroupSpec");
    if (head.isPresent()) {
      sets.add(PodSet.of(HEAD, head, template(head), new Count(1, head.path())));
    }
    for (Field group : cluster.get("workerGroupSpecs").items()) {
      String name = group.get("groupName").text();
      sets.add(
          PodSet.of(
              name.equals(HEAD) ? WORKERS_NAMED_HEAD : name,
              group,
              template(group),
              workers(group)));
    }
    return sets;
  }

  /** KubeRay lays a group's own labels over its template's (common/pod.go, mergeLabels; 1.5). */
  private static Field template(Field group) {
    Field template = group.get("template");
    Map<String, Field> own = group.get("labels").entries();
    if (own.isEmpty() || !template.node().isObject()) {
      return template;
    }
    ObjectNode labels = copyOf(template.get("metadata", "labels"));
    Origins origins = new Origins();
    own.forEach(
        (key, value) -> {
          labels.set(key, value.node());
          origins.put(labels, key, value.path());
        });
    ObjectNode merged = copyOf(template);
    merged.set("metadata", copyOf(template.get("metadata")).set("labels", labels));
    return Field.computed(merged, template.path(), origins);
  }

  private static ObjectNode copyOf(Field map) {
    ObjectNode copy = Json.object();
    map.node().properties().forEach(entry -> copy.set(entry.getKey(), entry.getValue()));
    return copy;
  }

  /** How many of a set's pods KubeRay makes and removes as one; 1 for a set of another kind. */
  public static long hostsPerReplica(PodSet set) {
    return Math.max(1, Count.of(set.source().get("numOfHosts"), 1).value());
  }

  private static Count workers(Field group) {
    if (group.get("suspend").isTrue()) {
      return new Count(0, group.get("suspend").path());
    }
    Count asked = Count.of(group.get("replicas"), 0);
    Count least = Count.of(group.get("minReplicas"), 0);
    Count replicas =
        (least.value() > asked.value() ? least : asked)
            .min(Count.of(group.get("maxReplicas"), Integer.MAX_VALUE));
    return new Count(
        replicas.value() * Count.of(group.get("numOfHosts"), 1).value(), replicas.at());
  }
}
