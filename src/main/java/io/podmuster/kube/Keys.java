package io.podmuster.kube;

/**
 * The labels, annotations and gates that Podmuster owns. They are stored in clusters, so they never
 * change.
 */
public final class Keys {
  public static final String PREFIX = "podmuster.io/";

  public static final String GANG = PREFIX + "gang";
  public static final String GANG_NAME = PREFIX + "gang-name";
  public static final String MIN_COUNT = PREFIX + "min-count";

  /**
   * Annotations: the key of a node label, within one value of which the group must, or should,
   * stay.
   */
  public static final String TOPOLOGY = PREFIX + "topology";

  public static final String PREFERRED_TOPOLOGY = PREFIX + "preferred-topology";

  /**
   * With the value "enabled", a namespace's label. A workload that became a gang through that has
   * it too, with its level.
   */
  public static final String DEFAULT_GANG = PREFIX + "default-gang";

  public static final String OFFLOAD = PREFIX + "offload";

  /** Followed by a rule id, the annotation whose value says why the workload breaks that rule. */
  public static final String EXEMPT_PREFIX = "exempt." + PREFIX;

  public static final String GROUP = PREFIX + "group";
  public static final String ROLE = PREFIX + "role";
  public static final String RANK = PREFIX + "rank";

  /**
   * Annotation: the whole name of the PodGroup that the pod waits for, which may not fit a label.
   */
  public static final String POD_GROUP_NAME = PREFIX + "pod-group-name";

  /**
   * Annotation: the gang API of that PodGroup, fixed at admission so that new settings strand no
   * pod.
   */
  public static final String PROVIDER = PREFIX + "provider";

  /**
   * Annotation: where a pod of a declared kind stands in its workload, so that an edited
   * declaration strands no pod.
   */
  public static final String MEMBERSHIP = PREFIX + "membership";

  public static final String POD_GROUP_GATE = PREFIX + "pod-group";
  public static final String OFFLOAD_GATE = PREFIX + "offload";

  private Keys() {}
}
