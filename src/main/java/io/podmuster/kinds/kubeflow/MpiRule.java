package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

/**
 * A rule about an MPIJob that the MPI operator will run, here or in a MultiKueue worker cluster.
 */
abstract class MpiRule extends Rule {
  static final String NEVER = ", so the MPI operator will never start the job.";
  static final String LAUNCHER = "Launcher";
  static final String WORKER = "Worker";

  private static final List<String> MANAGERS =
      List.of("kubeflow.org/mpi-operator", "kueue.x-k8s.io/multikueue");

  MpiRule(String id, String summary) {
    super(id, Severity.DENY, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    if (!subject.workload().is(Kubeflow.MPI_JOB)) {
      return;
    }
    Field spec = subject.workload().spec();
    Field manager = spec.get("runPolicy", "managedBy");
    if (manager.isAbsent() || MANAGERS.contains(manager.text())) {
      check(spec, spec.get("mpiReplicaSpecs"), report);
    } else {
      checkOtherManager(manager, report);
    }
  }

  abstract void check(Field spec, Field roles, Report report);

  /** Another controller has rules of its own. */
  void checkOtherManager(Field manager, Report report) {}

  static String managers() {
    return String.join(" or ", MANAGERS);
  }
}
