package io.podmuster.kube;

/** Annotations that interLink's Slurm plugin reads from rank 0 of a group. */
public final class InterLinkKeys {
  /** With the value {@link #EVERY_RANK}, the other ranks are not killed when rank 0 exits. */
  public static final String GANG_END = "interlink.eu/gang-end";

  public static final String EVERY_RANK = "all";

  /** Names a script of the site that starts all ranks from rank 0's command. */
  public static final String LAUNCHER = "interlink.eu/launcher";

  private InterLinkKeys() {}
}
