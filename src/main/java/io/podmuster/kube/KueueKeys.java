package io.podmuster.kube;

import io.podmuster.json.Field;

/** The keys of Kueue's that several features read. */
public final class KueueKeys {
  public static final String PREFIX = "kueue.x-k8s.io/";

  public static final String QUEUE_NAME = PREFIX + "queue-name";
  public static final String POD_GROUP_NAME = PREFIX + "pod-group-name";
  public static final String POD_GROUP_TOTAL_COUNT = PREFIX + "pod-group-total-count";
  public static final String POD_GROUP_POD_INDEX = PREFIX + "pod-group-pod-index";
  public static final String POD_GROUP_POD_INDEX_LABEL = PREFIX + "pod-group-pod-index-label";
  public static final String JOB_MIN_PARALLELISM = PREFIX + "job-min-parallelism";

  public static final String REQUIRED_TOPOLOGY = PREFIX + "podset-required-topology";
  public static final String PREFERRED_TOPOLOGY = PREFIX + "podset-preferred-topology";

  private KueueKeys() {}

  /** The plain pod group that a pod names. The annotation wins over the label. */
  public static Field podGroupName(Field pod) {
    Field annotation = pod.annotation(POD_GROUP_NAME);
    return annotation.text().isEmpty() ? pod.label(POD_GROUP_NAME) : annotation;
  }
}
