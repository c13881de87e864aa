package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;

final class MpiNameClash extends MpiRule {
  MpiNameClash() {
    super(
        "mpi.name-clash",
        "A template declares a volume with a name that the MPI operator gives to one of its own, so Kubernetes refuses the pod.");
  }

  /** It follows mpi_job_controller.go, which appends its volumes without looking. */
  @Override
  void check(Field spec, Field roles, Report report) {
    forbid(roles.get(LAUNCHER), "mpi-job-config", report);
    forbid(roles.get(LAUNCHER), "ssh-auth", report);
    forbid(roles.get(WORKER), "ssh-auth", report);
  }

  private static void forbid(Field role, String name, Report report) {
    role.get("template", "spec", "volumes")
        .named(name)
        .ifPresent(
            volume ->
                report.add(
                    volume.get("name"),
                    "The MPI operator adds a volume named \"%s\" too, so Kubernetes will refuse the pod."
                        .formatted(name),
                    "Rename the volume and its mounts."));
  }
}
