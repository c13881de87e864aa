package io.podmuster.kinds.trainer;

import com.fasterxml.jackson.databind.node.IntNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.model.Workload;
import io.podmuster.stamp.Mutation;
import io.podmuster.stamp.Mutator;
import java.util.OptionalLong;

/** Gives a new TrainJob one process for each GPU of its claims, where the settings ask for it. */
public final class ProcessCountMutator implements Mutator {
  @Override
  public Kind kind() {
    return Trainer.TRAIN_JOB;
  }

  @Override
  public void mutate(Mutation mutation) {
    Field count = mutation.object().get("spec", "trainer", "numProcPerNode");
    // spec.trainer is immutable, so an update that changed it would be refused.
    if (!mutation.isCreate()
        || !mutation.settings().trainer().fillNumProcPerNode()
        || count.isPresent()) {
      return;
    }
    for (Workload trainJob :
        mutation.context().adapt(mutation.kind(), mutation.object(), mutation.namespace())) {
      Processes.of(trainJob, mutation.cluster(), mutation.settings())
          .filter(processes -> !processes.isOnePerGpu())
          .map(Processes::remedy)
          .orElse(OptionalLong.empty())
          .ifPresent(gpus -> mutation.patch().set(count.path(), IntNode.valueOf((int) gpus)));
    }
  }
}
