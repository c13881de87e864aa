package io.podmuster.kinds.trainer;

import com.fasterxml.jackson.databind.node.TextNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import io.podmuster.model.Count;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.model.claims.Gpus;
import io.podmuster.rules.program.Program;
import io.podmuster.rules.program.RankSetup;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** How Trainer sets up a TrainJob's ranks. It follows the torch and mpi plugins of 2.4. */
final class TrainerRanks implements RankSetup {
  @Override
  public boolean covers(Workload workload) {
    return workload.is(Trainer.TRAIN_JOB);
  }

  @Override
  public Field variable(String name, Program program) {
    Field torch = policyOf(program.workload()).get("torch");
    Field stated = statedProcesses(program.workload());
    if (!name.equals(TORCH_PROCESSES) || torch.isAbsent() || !isNode(program)) {
      return Field.ABSENT;
    }
    // Trainer turns "auto" into the number of CPUs unless it finds GPUs among the resources.
    Field value =
        stated
            .or(torch.get("numProcPerNode"))
            .or(Field.at(TextNode.valueOf("auto"), stated.path()));
    return value.is("auto") && Gpus.extended(program.container()).isAbsent() ? Field.ABSENT : value;
  }

  @Override
  public Optional<Hostfile> hostfile(Workload job) {
    Field mpi = policyOf(job).get("mpi");
    if (mpi.isAbsent()) {
      return Optional.empty();
    }
    List<PodSet> hosts =
        Lists.filter(
            job.podSets(),
            set ->
                set.role().equals(TrainingRuntime.NODE)
                    || (mpi.get("runLauncherAsNode").isTrue()
                        && set.role().equals(Roles.LAUNCHER)));
    long slots = Count.of(statedProcesses(job).or(mpi.get("numProcPerNode")), 1).value();
    if (slots == 1 && statedProcesses(job).isAbsent()) {
      // Each GPU then gets a slot. For those of a claim, that depends on Podmuster's own settings.
      for (PodSet set : job.podSets()) {
        Field node = set.spec().get("containers").named(TrainingRuntime.NODE).orElse(Field.ABSENT);
        if (node.get("resources", "claims").isPresent()) {
          return Optional.empty();
        }
        slots =
            Math.max(slots, Quantity.of(Gpus.extended(node)).map(BigDecimal::intValue).orElse(1));
      }
    }
    return Optional.of(
        new Hostfile(
            hosts,
            slots,
            "spec.trainer.numProcPerNode",
            mpi.get("mpiImplementation").textOr("OpenMPI").equals("OpenMPI")));
  }

  @Override
  public Optional<String> peerName(Program program) {
    Field policy = policyOf(program.workload());
    if (!isNode(program)) {
      return Optional.empty();
    }
    if (policy.get("mpi").isPresent()) {
      return Optional.of("the hosts of the hostfile");
    }
    return policy.get("torch").isPresent() && program.set().total() > 1
        ? Optional.of("the first node")
        : Optional.empty();
  }

  @Override
  public boolean mountsSharedMemory(Workload job) {
    return policyOf(job).get("flux").isPresent();
  }

  @Override
  public boolean usesUnlistedPorts(Workload job, PodSet set) {
    Field policy = policyOf(job);
    return policy.get("mpi").isPresent()
        ? set.role().equals(TrainingRuntime.NODE) || TrainingRuntime.isTrainerJob(set.source())
        : policy.get("torch").isPresent()
            && TrainingRuntime.isTrainerJob(set.source())
            && set.total() > 1;
  }

  private static boolean isNode(Program program) {
    return TrainingRuntime.isTrainerJob(program.set().source())
        && program.container().get("name").is(TrainingRuntime.NODE);
  }

  private static Field statedProcesses(Workload job) {
    return job.object().get("spec", "trainer", "numProcPerNode");
  }

  private static Field policyOf(Workload job) {
    return TrainingRuntime.of(job).map(TrainingRuntime::mlPolicy).orElse(Field.ABSENT);
  }
}
