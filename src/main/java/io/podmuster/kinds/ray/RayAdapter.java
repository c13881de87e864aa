package io.podmuster.kinds.ray;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Origins;
import io.podmuster.model.Count;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Submission;
import io.podmuster.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** RayCluster, and the RayJob and RayService that make one. A worker group's role is its name. */
final class RayAdapter {
  private static final String SUBMITTER = "submitter";

  /** The pod set of a worker group that is itself named "head". No group can have this name. */
  private static final String WORKERS_NAMED_HEAD = "head (workers)";

  /** The label that the hosts of one multi-host replica share. */
  private static final String REPLICA_NAME = "ray.io/worker-group-replica-name";

  private RayAdapter() {}

  static List<Workload> cluster(Submission submission) {
    Field object = submission.object();
    return List.of(asCluster(submission, object, podSets(object.get("spec"))));
  }

  static List<Workload> job(Submission submission) {
    Field spec = submission.object().get("spec");
    return List.of(parentOfCluster(submission, spec.get("rayClusterSpec"), jobPodSets(spec)));
  }

  /** KubeRay gives the RayJobs none of their parent's labels and annotations. */
  static List<Workload> cronJob(Submission submission) {
    Field job = submission.object().get("spec", "jobTemplate");
    ObjectNode cluster = Json.object();
    cluster.putObject("metadata").put("name", submission.name());
    return List.of(
        withCluster(submission, cluster, job.get("rayClusterSpec"), jobPodSets(job))
            .withQueue(Field.at(MissingNode.getInstance(), job.path())));
  }

  /** The RayJobSpec of a RayJob, or of those that a RayCronJob makes; else absent. */
  static Field jobOf(Workload workload) {
    Field spec = workload.object().get("spec");
    if (workload.is(Ray.RAY_CRON_JOB)) {
      return spec.get("jobTemplate");
    }
    return workload.is(Ray.RAY_JOB) ? spec : Field.ABSENT;
  }

  static boolean isJob(Workload workload) {
    return workload.is(Ray.RAY_JOB) || workload.is(Ray.RAY_CRON_JOB);
  }

  private static List<PodSet> jobPodSets(Field spec) {
    List<PodSet> sets = podSets(spec.get("rayClusterSpec"));
    Field submitter = spec.get("submitterPodTemplate");
    if (submitter.isPresent()
        && spec.get("submissionMode").textOr("K8sJobMode").equals("K8sJobMode")) {
      sets.add(
          PodSet.of(SUBMITTER, submitter, submitter, new Count(1, submitter.path()))
              .asHelper()
              .withSupplies(RayVolumes.OF_SUBMITTER));
    }
    return sets;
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
    return withCluster(submission, cluster, clusterSpec, sets);
  }

  private static Workload withCluster(
      Submission submission, ObjectNode cluster, Field clusterSpec, List<PodSet> sets) {
    cluster.set("spec", clusterSpec.node());
    Origins origins = new Origins();
    origins.put(cluster, "spec", clusterSpec.path());
    return asCluster(
        submission, Field.computed(cluster, submission.object().path(), origins), sets);
  }

  private static Workload asCluster(Submission submission, Field cluster, List<PodSet> sets) {
    Field spec = cluster.get("spec");
    return submission
        .workload(Ray.RAY_CLUSTER, cluster, sets)
        .naming(Workload.NameUse.SERVICES)
        .with(
            new ClusterSpec(spec).autoscales()
                ? Workload.Elasticity.AUTOSCALED
                : Workload.Elasticity.FIXED)
        .with(BatchScheduler.groups(cluster, spec, submission.settings()));
  }

  private static List<PodSet> podSets(Field cluster) {
    List<PodSet> sets = new ArrayList<>();
    Field head = cluster.get("headGroupSpec");
    if (head.isPresent()) {
      sets.add(podSet(Roles.HEAD, head, new Count(1, head.path()), cluster));
    }
    for (Field group : cluster.get("workerGroupSpecs").items()) {
      sets.add(workerSet(group, cluster));
    }
    return sets;
  }

  static String podSetOf(String workerGroup) {
    return workerGroup.equals(Roles.HEAD) ? WORKERS_NAMED_HEAD : workerGroup;
  }

  private static PodSet podSet(String role, Field group, Count count, Field cluster) {
    Field template = template(group);
    return PodSet.of(role, group, template, count)
        .withSupplies(RayVolumes.of(cluster, role.equals(Roles.HEAD), template))
        .unusedIf(group.get("maxReplicas").numberOr(1) == 0);
  }

  private static PodSet workerSet(Field group, Field cluster) {
    Field name = group.get("groupName");
    Field stated = group.get("numOfHosts");
    long hosts = Math.max(1, Count.of(stated, 1).value());
    PodSet set =
        podSet(podSetOf(name.text()), group, workers(group), cluster)
            .withRoleLabel(name.text())
            .withHostGroups(new PodSet.HostGroups(hosts, REPLICA_NAME, stated));
    if (name.isAbsent()) {
      return set;
    }
    // Kueue reads replicas as written, even below minReplicas.
    return set.withMostQueued(Count.of(group.get("replicas"), 0).value() * hosts)
        .withLeast(
            new ClusterSpec(cluster).autoscales()
                ? Count.of(group.get("minReplicas"), 0).value() * hosts
                : Long.MAX_VALUE);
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
