package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import java.util.List;

final class InvalidValue extends MpiRule {
  InvalidValue() {
    super(
        "mpi.invalid-value",
        "An MPIJob has a restart or clean-up policy that the MPI operator does not support, or a negative number. The operator records an Event and makes no pod. An unknown managedBy is only a warning.");
  }

  @Override
  void check(Field spec, Field roles, Report report) {
    for (String role : List.of(LAUNCHER, WORKER)) {
      Field restart = roles.get(role, "restartPolicy");
      if (!restart.is("")) {
        requireOneOf(restart, report, "Never", "OnFailure");
      }
    }
    Field policy = spec.get("runPolicy");
    requireOneOf(policy.get("cleanPodPolicy"), report, "None", "Running", "All");
    requireOneOf(spec.get("mpiImplementation"), report, "OpenMPI", "Intel", "MPICH");
    for (Field number :
        List.of(
            spec.get("slotsPerWorker"),
            policy.get("ttlSecondsAfterFinished"),
            policy.get("activeDeadlineSeconds"),
            policy.get("backoffLimit"))) {
      if (number.numberOr(0) < 0) {
        report.add(
            number,
            "The value %s is negative%s".formatted(number.node(), NEVER),
            "Set it to 0 or more.");
      }
    }
  }

  @Override
  void checkOtherManager(Field manager, Report report) {
    report.addDoubtful(
        manager,
        "The MPI operator leaves the job to %s. Unless such a controller runs, nothing will start it."
            .formatted(manager.node()),
        "Remove managedBy, or set it to %s.".formatted(managers()));
  }

  private static void requireOneOf(Field field, Report report, String... supported) {
    if (field.node().isTextual() && !List.of(supported).contains(field.text())) {
      report.add(
          field,
          "The value \"%s\" is not supported%s".formatted(field.text(), NEVER),
          "Use one of %s.".formatted(String.join(", ", supported)));
    }
  }
}
