package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.model.Level;
import io.podmuster.model.Trait;
import io.podmuster.model.WorkloadKind;

/** The key by which Volcano tells the roles of a group apart, for {@code minTaskMember}. */
public final class VolcanoTask {
  public static final String KEY = "volcano.sh/task-spec";

  private VolcanoTask() {}

  /** The task of a pod or template; empty if it states none. */
  public static String of(Field pod) {
    return pod.annotation(KEY).textOr(pod.label(KEY).text());
  }

  /**
   * Whether the pods of such a group get a task. Volcano skips all pods of a task once one of them
   * finds no node. Replicas that each hold every role can differ in where they may run, so there a
   * new replica without room would keep a running one from being repaired.
   */
  public static boolean isGivenAt(Level level, WorkloadKind kind) {
    return kind.replicas() == WorkloadKind.Replicas.OF_ALL_ROLES
        ? level == Level.REPLICA
        : !kind.has(Trait.ONE_ROLE) && !kind.isPerRole(level);
  }
}
