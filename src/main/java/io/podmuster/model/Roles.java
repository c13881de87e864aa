package io.podmuster.model;

import java.util.Set;

/** The names of roles that mean the same under every operator. */
public final class Roles {
  /** The role of the pods of a kind that has only one. */
  public static final String MAIN = "main";

  public static final String HEAD = "head";
  public static final String LAUNCHER = "launcher";
  public static final String LEADER = "leader";
  public static final String MASTER = "master";
  public static final String WORKER = "worker";

  private static final Set<String> LEADING = Set.of(HEAD, LAUNCHER, LEADER, MASTER);

  private Roles() {}

  /** Whether the others cannot run without the pod of this role. */
  public static boolean leads(String role) {
    return LEADING.contains(role);
  }

  /** Whether the pod of this role starts the job on the others. */
  public static boolean launches(String role) {
    return role.equals(LAUNCHER) || role.equals(MASTER);
  }
}
