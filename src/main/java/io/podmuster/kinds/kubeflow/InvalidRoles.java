package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;

final class InvalidRoles extends MpiRule {
  InvalidRoles() {
    super(
        "mpi.invalid-roles",
        "An MPIJob does not have exactly one launcher, has a Worker role without workers, or spells a role so that the operator does not read it. A role of another name is only a warning.");
  }

  @Override
  void check(Field spec, Field roles, Report report) {
    checkKeys(roles, report);
    if (roles.get(LAUNCHER).isAbsent()
        && roles.entries().keySet().stream()
            .noneMatch(key -> !key.equals(LAUNCHER) && key.equalsIgnoreCase(LAUNCHER))) {
      report.add(roles.get(LAUNCHER), "The job has no launcher" + NEVER, "Add the role Launcher.");
    }
    Field launchers = roles.get(LAUNCHER, "replicas");
    if (launchers.numberOr(1) != 1) {
      report.add(
          launchers,
          "The job has %s launchers and needs exactly one%s".formatted(launchers.node(), NEVER),
          "Set replicas to 1, or remove it.");
    }
    Field workers = roles.get(WORKER, "replicas");
    if (roles.get(WORKER).isPresent() && (workers.isAbsent() || workers.numberOr(1) < 1)) {
      report.add(
          workers,
          "The role Worker has %s%s"
              .formatted(
                  workers.isAbsent()
                      ? "no replicas, which defaults to 0"
                      : workers.node() + " replicas",
                  NEVER),
          "Set replicas to 1 or more, or remove the role to run the launcher alone.");
    }
  }

  private static void checkKeys(Field roles, Report report) {
    for (String key : roles.entries().keySet()) {
      Field role = roles.get(key);
      if (key.equals(LAUNCHER) || key.equals(WORKER) || role.isAbsent()) {
        continue;
      }
      String meant = key.equalsIgnoreCase(LAUNCHER) ? LAUNCHER : WORKER;
      if (key.equalsIgnoreCase(meant) && roles.get(meant).isAbsent()) {
        report.add(
            role,
            "The role \"%s\" is read only as \"%s\"%s"
                .formatted(
                    key,
                    meant,
                    meant.equals(LAUNCHER)
                        ? NEVER
                        : ", so the MPI operator will never make its pods."),
            "Rename it to %s.".formatted(meant));
      } else {
        report.addDoubtful(
            role,
            "The MPI operator knows no role \"%s\", and will make no pods for it.".formatted(key),
            "Use only the roles Launcher and Worker.");
      }
    }
  }
}
