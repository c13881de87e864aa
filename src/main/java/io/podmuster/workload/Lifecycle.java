package io.podmuster.workload;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import java.util.List;
import java.util.Set;

/** What a stored workload's status says of how far it has come. */
public final class Lifecycle {
  /** What the job kinds call their last state. */
  private static final Set<String> ENDS =
      Set.of("Complete", "Completed", "Succeeded", "Failed", "JobFinished");

  private static final Set<String> RUNS = Set.of("Running", "Ready", "Available");

  private Lifecycle() {}

  public static boolean isFinished(Field object) {
    return Pods.isFinished(object)
        || ENDS.contains(object.get("status", "jobDeploymentStatus").text())
        || hasCondition(object, ENDS);
  }

  /** Whether it has ended or is suspended, and so will make no pod. */
  public static boolean isAtRest(Field object) {
    Field spec = object.get("spec");
    return isFinished(object)
        || spec.get("suspend").isTrue()
        || spec.get("runPolicy", "suspend").isTrue();
  }

  /** Whether it wants pods that are not running yet. Where the status does not say, it does. */
  public static boolean isWaiting(Kind kind, Field object) {
    return !Meta.isTerminating(object) && !isFinished(object) && !hasAllItWants(kind, object);
  }

  private static boolean hasAllItWants(Kind kind, Field object) {
    Field status = object.get("status");
    if (kind.equals(Kinds.POD)) {
      return Pods.hasNode(object);
    }
    if (kind.equals(Kinds.CRON_JOB)) {
      return object.get("spec", "suspend").isTrue();
    }
    if (kind.equals(Kinds.DEPLOYMENT)
        || kind.equals(Kinds.STATEFUL_SET)
        || kind.equals(Kinds.LEADER_WORKER_SET)) {
      long wanted = object.get("spec", "replicas").numberOr(1);
      // A rollout that is stuck on a surge pod has all its old replicas ready.
      return wanted == 0
          || status.get("readyReplicas").numberOr(0)
              >= Math.max(wanted, status.get("replicas").numberOr(0));
    }
    if (kind.equals(Kinds.JOB)) {
      return areReady(List.of(status));
    }
    if (kind.equals(Kinds.JOB_SET) || kind.equals(Kinds.TRAIN_JOB)) {
      return areReady(status.get("replicatedJobsStatus").or(status.get("jobsStatus")).items());
    }
    return hasCondition(object, RUNS)
        || status.get("state").is("ready")
        || status.get("jobStatus").is("RUNNING");
  }

  private static boolean areReady(List<Field> tallies) {
    return tallies.stream().anyMatch(tally -> tally.get("ready").numberOr(0) > 0)
        && tallies.stream()
            .allMatch(tally -> tally.get("ready").numberOr(0) >= tally.get("active").numberOr(0));
  }

  private static boolean hasCondition(Field object, Set<String> types) {
    return object.get("status", "conditions").items().stream()
        .anyMatch(
            condition ->
                condition.get("status").is("True") && types.contains(condition.get("type").text()));
  }
}
