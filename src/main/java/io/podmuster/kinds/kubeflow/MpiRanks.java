package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.Count;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.rules.program.RankSetup;
import java.util.Optional;

/** How the MPI operator sets up its ranks. It follows 0.8, mpi_job_controller.go. */
final class MpiRanks implements RankSetup {
  @Override
  public boolean covers(Workload workload) {
    return workload.is(Kubeflow.MPI_JOB);
  }

  @Override
  public Optional<Hostfile> hostfile(Workload job) {
    Field spec = job.spec();
    return Optional.of(
        new Hostfile(
            Lists.filter(
                job.podSets(),
                set -> set.role().equals(Roles.WORKER) || spec.get("runLauncherAsWorker").isTrue()),
            Count.of(spec.get("slotsPerWorker"), 1).value(),
            "spec.slotsPerWorker",
            spec.get("mpiImplementation").textOr("OpenMPI").equals("OpenMPI")));
  }

  @Override
  public boolean setsDnsPolicy() {
    return true;
  }

  @Override
  public boolean usesUnlistedPorts(Workload job, PodSet set) {
    return true;
  }
}
