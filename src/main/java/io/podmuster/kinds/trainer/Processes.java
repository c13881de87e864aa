package io.podmuster.kinds.trainer;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Resources;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.claims.DeviceRequest;
import io.podmuster.model.claims.Gpus;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.settings.Settings;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The processes that Trainer starts on a node whose GPUs all come from claims. Trainer counts only
 * extended resources as GPUs, so it sizes such a node as if it had none.
 *
 * @param gpus what the claims give the node; empty if only the allocation will tell
 * @param started processes on each node
 */
public record Processes(Launcher launcher, OptionalLong gpus, long started) {
  public enum Launcher {
    TORCH,
    TORCHTUNE,
    MPI,
    XGBOOST,
    FLUX
  }

  /** Empty unless the nodes get GPUs from known claims alone and nobody has chosen the count. */
  public static Optional<Processes> of(Workload trainJob, ClusterView cluster, Settings settings) {
    TrainingRuntime runtime = TrainingRuntime.of(trainJob).orElse(null);
    if (runtime == null || !trainJob.is(Trainer.TRAIN_JOB)) {
      return Optional.empty();
    }
    TrainerRelease release = TrainerRelease.of(settings);
    for (PodSet set : trainJob.podSets()) {
      Field node = set.spec().get("containers").named(TrainingRuntime.NODE).orElse(Field.ABSENT);
      if (runtime.runsNodes(set.source(), release) && Gpus.extended(node).isAbsent()) {
        Optional<Processes> found =
            claimedGpus(node, PodClaim.of(trainJob, set.template(), cluster))
                .flatMap(gpus -> started(trainJob, runtime.mlPolicy(), node, Gpus.count(gpus)));
        if (found.isPresent()) {
          return found;
        }
      }
    }
    return Optional.empty();
  }

  /** Empty if there are none, or if a claim that might hold more is not known. */
  private static Optional<List<DeviceRequest>> claimedGpus(
      Field node, Map<String, PodClaim> claims) {
    List<DeviceRequest> gpus = new ArrayList<>();
    for (Field use : node.get("resources", "claims").items()) {
      PodClaim claim = claims.get(use.get("name").text());
      if (claim == null || claim.lookup().found().isEmpty()) {
        return Optional.empty();
      }
      gpus.addAll(Gpus.through(use, claim));
    }
    return gpus.isEmpty() ? Optional.empty() : Optional.of(gpus);
  }

  private static Optional<Processes> started(
      Workload trainJob, Field policy, Field node, OptionalLong gpus) {
    Field trainer = trainJob.object().get("spec", "trainer");
    Field asked = trainer.get("numProcPerNode");
    if (policy.get("xgboost").isPresent()) {
      return Optional.of(new Processes(Launcher.XGBOOST, gpus, 1));
    }
    if (policy.get("flux").isPresent()) {
      long tasks = asked.or(policy.get("flux", "numProcPerNode")).numberOr(1);
      return Optional.of(new Processes(Launcher.FLUX, gpus, tasks));
    }
    if (policy.get("mpi").isPresent()) {
      boolean chosen = asked.isPresent() || policy.get("mpi", "numProcPerNode").numberOr(1) != 1;
      return chosen ? Optional.empty() : Optional.of(new Processes(Launcher.MPI, gpus, 1));
    }
    Field chosen = asked.or(policy.get("torch", "numProcPerNode"));
    if (policy.get("torch").isAbsent() || (chosen.isPresent() && !chosen.is("auto"))) {
      return Optional.empty();
    }
    List<String> command = trainer.get("command").items().stream().map(Field::text).toList();
    Launcher launcher =
        command.equals(List.of("tune", "run")) ? Launcher.TORCHTUNE : Launcher.TORCH;
    // Trainer reads resourcesPerNode as it stands, not merged with the runtime's.
    Field resources = trainer.get("resourcesPerNode").or(node.get("resources"));
    BigDecimal cpus = Resources.requestedBy(resources).get("cpu").setScale(0, RoundingMode.UP);
    return Optional.of(new Processes(launcher, gpus, Math.max(1, cpus.longValue())));
  }

  public boolean isOnePerGpu() {
    return gpus.equals(OptionalLong.of(started));
  }

  /** The {@code numProcPerNode} that mends it all, if there is one. */
  public OptionalLong remedy() {
    boolean mendable = launcher != Launcher.XGBOOST && launcher != Launcher.FLUX;
    return mendable && gpus.orElse(0) <= Integer.MAX_VALUE ? gpus : OptionalLong.empty();
  }
}
