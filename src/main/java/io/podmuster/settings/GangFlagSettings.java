package io.podmuster.settings;

import java.util.List;

/**
 * The flag with which each operator does gang scheduling itself. A value is the flag's own, {@link
 * #NONE} for an operator that runs without it, or empty while that is not known.
 *
 * @param kuberay KubeRay's {@code --batch-scheduler}; "kubernetes" for its gate KubernetesWAS
 * @param mpiOperator the MPI operator's {@code --gang-scheduling}
 * @param trainingOperator the v1 training operator's {@code --gang-scheduler-name}
 */
public record GangFlagSettings(String kuberay, String mpiOperator, String trainingOperator) {
  public static final String NONE = "none";
  public static final String VOLCANO = "volcano";
  public static final String SCHEDULER_PLUGINS = "scheduler-plugins";
  public static final String YUNIKORN = "yunikorn";
  public static final String KAI = "kai-scheduler";
  public static final String KUBERNETES = "kubernetes";

  private static final List<String> OF_KUBERAY =
      List.of(NONE, VOLCANO, SCHEDULER_PLUGINS, YUNIKORN, KAI, KUBERNETES);

  static final GangFlagSettings DEFAULTS = new GangFlagSettings("", "", "");

  public GangFlagSettings {
    if (!kuberay.isEmpty() && !OF_KUBERAY.contains(kuberay)) {
      throw new IllegalArgumentException(
          "kuberay must be one of %s, not \"%s\""
              .formatted(String.join(", ", OF_KUBERAY), kuberay));
    }
  }
}
