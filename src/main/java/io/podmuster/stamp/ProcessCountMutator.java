package io.podmuster.stamp;

import com.fasterxml.jackson.databind.node.IntNode;
import io.podmuster.json.Field;
import io.podmuster.workload.Adapters;
import io.podmuster.workload.Submission;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.Processes;
import java.util.OptionalLong;

/** Gives a new TrainJob one process for each GPU of its claims, where the settings ask for it. */
public final class ProcessCountMutator implements Mutator {
  @Override
  public void mutate(Mutation mutation) {
    Field count = mutation.object().get("spec", "trainer", "numProcPerNode");
    // spec.trainer is immutable, so an update that changed it would be refused.
    if (!mutation.isCreate()
        || !mutation.settings().trainer().fillNumProcPerNode()
        || count.isPresent()) {
      return;
    }
    Submission submission =
        new Submission(
            mutation.kind(),
            mutation.object(),
            mutation.namespace(),
            mutation.cluster(),
            mutation.settings());
    for (Workload trainJob : Adapters.adapt(submission)) {
      Processes.of(trainJob, mutation.cluster(), mutation.settings())
          .filter(processes -> !processes.isOnePerGpu())
          .map(Processes::remedy)
          .orElse(OptionalLong.empty())
          .ifPresent(gpus -> mutation.patch().set(count.path(), IntNode.valueOf((int) gpus)));
    }
  }
}
