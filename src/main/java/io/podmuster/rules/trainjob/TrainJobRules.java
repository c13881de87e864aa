package io.podmuster.rules.trainjob;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about Kubeflow Trainer's TrainJob and runtimes. */
public final class TrainJobRules {
  public static final List<Rule> ALL =
      List.of(
          new MissingRuntime(),
          new UnknownPatchTarget(),
          new InvalidClaimPerNode(),
          new ClaimsInResources(),
          new IgnoredPerNode(),
          new ClaimsLost(),
          new ClaimsNeedGate(),
          new MissingStepContainer(),
          new UnevenNodes());

  private TrainJobRules() {}
}
