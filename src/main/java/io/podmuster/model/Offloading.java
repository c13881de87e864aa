package io.podmuster.model;

import java.util.Optional;

/**
 * How the pods of a kind run as one job at a remote site.
 *
 * @param head the role whose pod is rank 0, and whose end ends the job; empty if all pods are
 *     equals
 * @param launcher what the head needs, if it finds the other pods by names in the cluster's DNS
 * @param ordersRolesByName whether the other roles follow in alphabetical order, and not as
 *     declared
 */
public record Offloading(String head, Optional<SiteLauncher> launcher, boolean ordersRolesByName) {
  public static final Offloading EQUALS = new Offloading("", Optional.empty(), false);

  /** The launcher drives its workers over SSH. */
  public static final Offloading MPI =
      new Offloading(
          Roles.LAUNCHER,
          Optional.of(
              new SiteLauncher(
                  "mpi",
                  "The launcher names no site launcher. It is given the workers' names in the cluster's DNS, so it never reaches them at a site that cannot resolve those.")),
          false);

  /**
   * @param usualName what sites commonly call it
   * @param without what happens to a job that names none, in whole sentences
   */
  public record SiteLauncher(String usualName, String without) {}

  public boolean isHead(String role) {
    return !head.isEmpty() && head.equals(role);
  }
}
