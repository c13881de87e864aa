package io.podmuster.kinds.kubeflow;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.rules.program.Program;
import io.podmuster.rules.program.RankSetup;
import java.util.Optional;

/** How the training operator sets up a PyTorchJob's ranks. It follows 1.9, pytorch/envvar.go. */
final class PyTorchRanks implements RankSetup {
  @Override
  public boolean covers(Workload workload) {
    return workload.is(Kubeflow.PYTORCH_JOB);
  }

  @Override
  public Field variable(String name, Program program) {
    Field spec = program.workload().spec();
    Field stated = spec.get("nprocPerNode");
    return name.equals(TORCH_PROCESSES) && program.container().get("name").is("pytorch")
        ? spec.get("elasticPolicy", "nProcPerNode")
            .or(stated)
            .or(Field.at(TextNode.valueOf("auto"), stated.path()))
        : Field.ABSENT;
  }

  @Override
  public Optional<String> peerName(Program program) {
    Workload job = program.workload();
    if (job.podSet(Roles.MASTER).isPresent()) {
      return Optional.of("the master's Service");
    }
    Field elastic = job.spec().get("elasticPolicy");
    return elastic.isPresent() && elastic.get("rdzvHost").isAbsent()
        ? Optional.of("the first worker's Service")
        : Optional.empty();
  }

  @Override
  public boolean usesUnlistedPorts(Workload job, PodSet set) {
    return true;
  }
}
