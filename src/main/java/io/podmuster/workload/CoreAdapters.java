package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.json.FieldPath;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.util.List;
import java.util.Optional;

/** Kubernetes' own kinds, each of which has one template. */
public final class CoreAdapters {
  /** The role of the pods of a kind that has only one. */
  public static final String MAIN = "main";

  private CoreAdapters() {}

  static List<Workload> pod(Submission submission) {
    Field pod = submission.object();
    Count one = new Count(1, FieldPath.of("metadata", "name"));
    PodSet set = PodSet.of(MAIN, pod, pod, one);
    return List.of(submission.workload(List.of(isHelper(pod) ? set.asHelper() : set)));
  }

  /**
   * Whether a pod has its workload's labels without being a member: a MiniCluster's services pod,
   * or the one that KubeRay makes from the head's template to clean Redis once the cluster is gone.
   */
  public static boolean isHelper(Field pod) {
    return Kinds.MINI_CLUSTER.describes(Meta.controller(pod))
        || pod.label("ray.io/node-type").is("redis-cleanup");
  }

  static List<Workload> job(Submission submission) {
    Field job = submission.object();
    return List.of(submission.workload(List.of(jobPods(MAIN, job, job.get("spec")))));
  }

  static List<Workload> cronJob(Submission submission) {
    Field job = submission.object().get("spec", "jobTemplate");
    return List.of(
        submission.workload(Kinds.JOB, job, List.of(jobPods(MAIN, job, job.get("spec")))));
  }

  /** The pods that a JobSpec runs at the same time. */
  public static PodSet jobPods(String role, Field source, Field jobSpec) {
    Count count =
        Count.of(jobSpec.get("parallelism"), 1)
            .min(Count.of(jobSpec.get("completions"), Integer.MAX_VALUE));
    return PodSet.of(role, source, jobSpec.get("template"), count).runBy(jobSpec);
  }

  static List<Workload> deployment(Submission submission) {
    Field deployment = submission.object();
    return List.of(
        submission.workload(
            List.of(
                replicatedPods(deployment)
                    .withOrder(RollingUpdate.of(deployment).map(RollingUpdate::order)))));
  }

  static List<Workload> statefulSet(Submission submission) {
    Field policy = submission.object().get("spec", "podManagementPolicy");
    Optional<StartOrder> order =
        policy.is("Parallel")
            ? Optional.empty()
            : Optional.of(
                StartOrder.limitedTo(
                    1,
                    policy.path(),
                    "under OrderedReady each pod is created only once the one before is ready"));
    return List.of(
        submission.workload(List.of(replicatedPods(submission.object()).withOrder(order))));
  }

  public static PodSet replicatedPods(Field object) {
    Field spec = object.get("spec");
    return PodSet.of(MAIN, object, spec.get("template"), Count.of(spec.get("replicas"), 1));
  }
}
