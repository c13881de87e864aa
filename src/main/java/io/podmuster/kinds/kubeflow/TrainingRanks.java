package io.podmuster.kinds.kubeflow;

import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.program.Program;
import io.podmuster.rules.program.RankSetup;
import java.util.Optional;

/** How the training operator joins the pods of its kinds other than PyTorchJob. It follows 1.9. */
final class TrainingRanks implements RankSetup {
  @Override
  public boolean covers(Workload workload) {
    return Framework.of(workload).isPresent();
  }

  /**
   * An MPIJob reaches its workers with kubectl, and a PaddleJob may meet at its pods' addresses.
   */
  @Override
  public Optional<String> peerName(Program program) {
    Workload job = program.workload();
    return job.is(Framework.MPI.kind()) || job.is(Framework.PADDLE.kind())
        ? Optional.empty()
        : Optional.of("the Services of the other pods");
  }

  /** TensorFlow's servers listen on the one port that their Services list. */
  @Override
  public boolean usesUnlistedPorts(Workload job, PodSet set) {
    return !job.is(Framework.TENSORFLOW.kind());
  }
}
