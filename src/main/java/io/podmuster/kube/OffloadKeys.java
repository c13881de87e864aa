package io.podmuster.kube;

/** What Podmuster writes on an offloaded pod once it belongs to a remote job. */
public final class OffloadKeys {
  /** Annotation: the {@code groupUID} of the pod's remote job, which also names its record. */
  public static final String JOB_UID = Keys.PREFIX + "offload-uid";

  /** Annotation: the site's own id for that job. */
  public static final String JOB_ID = Keys.PREFIX + "offload-job-id";

  /** Holds the pod until the site has deleted it too. */
  public static final String FINALIZER = Keys.PREFIX + "remote-job";

  private OffloadKeys() {}
}
