package io.podmuster.kinds.trainer;

import io.podmuster.json.FieldPath;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;

final class ProcessCount extends Rule {
  private static final FieldPath AT = FieldPath.of("spec", "trainer", "numProcPerNode");

  ProcessCount() {
    super(
        "dra.process-count",
        Severity.WARN,
        "Trainer does not count the GPUs of a claim, so it starts one process on each node, or one for each CPU, whatever the number of GPUs.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Processes.of(subject.workload(), subject.cluster(), subject.settings())
        .filter(found -> !found.isOnePerGpu() || found.launcher() == Processes.Launcher.FLUX)
        .ifPresent(found -> report.add(AT, message(found), fix(found)));
  }

  private static String message(Processes found) {
    String gpus =
        found.gpus().isPresent() ? Plural.of(found.gpus().getAsLong(), "GPU") : "its GPUs";
    String processes = Plural.of(found.started(), "process", "processes");
    return "Each node gets "
        + gpus
        + " from claims, which Trainer does not count, so "
        + switch (found.launcher()) {
          case TORCH -> "torchrun will start " + processes + " on each node.";
          case TORCHTUNE ->
              "torchtune will start "
                  + processes
                  + " on each node, and choose its recipe to match.";
          case MPI -> "MPI gets 1 slot, and will start " + processes + ", on each node.";
          case XGBOOST -> "XGBoost will start 1 worker on each node.";
          case FLUX ->
              "Flux will start %s on each node and is told of no GPU."
                  .formatted(Plural.of(found.started(), "task"));
        };
  }

  private static String fix(Processes found) {
    String set =
        "Set spec.trainer.numProcPerNode to "
            + (found.gpus().isPresent()
                ? found.gpus().getAsLong()
                : "the number of GPUs that a node will get");
    String extended = "Ask for the GPUs as an extended resource in spec.trainer.resourcesPerNode";
    return switch (found.launcher()) {
      case TORCH, TORCHTUNE, MPI -> set + ".";
      case XGBOOST ->
          "XGBoost ignores numProcPerNode. " + extended + ", or claim one GPU for each node.";
      case FLUX ->
          (found.isOnePerGpu() ? "" : set + " for a task on each GPU. ")
              + extended
              + " if Flux is to assign them.";
    };
  }
}
