package io.podmuster.kinds.lws;

import com.fasterxml.jackson.databind.node.IntNode;
import io.podmuster.json.Field;
import io.podmuster.model.Workload;
import io.podmuster.rules.program.Program;
import io.podmuster.rules.program.RankSetup;
import java.util.Locale;
import java.util.Optional;

/** The variables by which the pods of a replica find each other. */
final class LwsRanks implements RankSetup {
  @Override
  public boolean covers(Workload workload) {
    return workload.hasShape(Lws.LEADER_WORKER_SET);
  }

  @Override
  public Field variable(String name, Program program) {
    Field size = program.workload().spec().get("leaderWorkerTemplate", "size");
    return name.equals(LwsEnv.GROUP_SIZE)
        ? size.or(Field.at(IntNode.valueOf(1), size.path()))
        : Field.ABSENT;
  }

  @Override
  public Optional<String> peerName(Program program) {
    return program.mentions(LwsEnv.LEADER_ADDRESS.toLowerCase(Locale.ROOT))
        ? Optional.of(LwsEnv.LEADER_ADDRESS)
        : Optional.empty();
  }

  @Override
  public boolean splitsReplicas(Workload workload) {
    return workload.spec().get("leaderWorkerTemplate", "subGroupPolicy").isPresent();
  }
}
