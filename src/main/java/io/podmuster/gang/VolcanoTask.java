package io.podmuster.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import java.util.Set;

/** The key by which Volcano tells the roles of a group apart, for {@code minTaskMember}. */
public final class VolcanoTask {
  public static final String KEY = "volcano.sh/task-spec";

  private static final Set<Kind> SEVERAL_ROLES =
      Set.of(Kinds.JOB_SET, Kinds.RAY_CLUSTER, Kinds.MPI_JOB, Kinds.PYTORCH_JOB);

  private VolcanoTask() {}

  /** The task of a pod or template; empty if it states none. */
  public static String of(Field pod) {
    return pod.annotation(KEY).textOr(pod.label(KEY).text());
  }

  /**
   * Whether the pods of such a group get a task. Volcano skips all pods of a task once one of them
   * finds no node. The replicas of a LeaderWorkerSet can differ in where they may run, so there a
   * new replica without room would keep a running one from being repaired.
   */
  public static boolean isGivenAt(Level level, Kind shape) {
    return shape.equals(Kinds.LEADER_WORKER_SET)
        ? level == Level.REPLICA
        : SEVERAL_ROLES.contains(shape) && !Gangs.isPerRole(level, shape);
  }
}
