package io.podmuster.rules.mpi;

import io.podmuster.rules.Rule;
import java.util.List;

/**
 * What the MPI operator accepts and then never runs. The checks follow its release 0.8,
 * pkg/apis/kubeflow/validation and v2beta1/default.go, and hold from 0.4 on.
 */
public final class MpiRules {
  public static final List<Rule> ALL =
      List.of(new InvalidRoles(), new InvalidValue(), new MpiNameClash());

  private MpiRules() {}
}
