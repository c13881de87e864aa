package io.podmuster.kinds.kubeflow;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.rules.namespace.OperatorObjects;

/** The training operator creates the ServiceAccount of an MPIJob's launcher, under any name. */
final class LauncherAccount implements OperatorObjects {
  @Override
  public boolean makes(Workload job, Kind kind, String name) {
    return job.is(Framework.MPI.kind())
        && kind.equals(Kinds.SERVICE_ACCOUNT)
        && job.podSet(Roles.LAUNCHER)
            .filter(
                launcher ->
                    launcher
                        .spec()
                        .get("serviceAccountName")
                        .textOr(job.name() + "-launcher")
                        .equals(name))
            .isPresent();
  }
}
