package io.podmuster.kinds.flux;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Workload;
import io.podmuster.rules.namespace.OperatorObjects;

/** The ensemble operator makes a ServiceAccount with the Ensemble's name. */
final class EnsembleObjects implements OperatorObjects {
  @Override
  public boolean makes(Workload workload, Kind kind, String name) {
    return workload.is(Flux.ENSEMBLE)
        && kind.equals(Kinds.SERVICE_ACCOUNT)
        && name.equals(workload.name());
  }
}
