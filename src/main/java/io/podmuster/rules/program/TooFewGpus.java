package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.text.Plural;
import java.util.List;

final class TooFewGpus extends ProgramRule {
  TooFewGpus() {
    super(
        "program.too-few-gpus",
        "The parallel sizes of vLLM or SGLang, or torchrun's processes, need more GPUs than the pods get. The program crashes, or waits for them and holds the rest.");
  }

  @Override
  public void check(Subject subject, Report report) {
    RankGroup group = RankGroup.of(subject);
    for (Program program : Program.of(subject)) {
      for (RankDemand demand : RankDemand.of(program)) {
        if (demand.nodes() == 0 || maySpanPods(demand, program, subject)) {
          checkGroup(demand, program, group, report);
        } else {
          checkContainer(demand, program, report);
        }
      }
    }
  }

  /** Whether a Ray cluster of several pods may stand behind the command. */
  static boolean maySpanPods(RankDemand demand, Program program, Subject subject) {
    if (!demand.mayUseRay()) {
      return false;
    }
    RankGroup group = RankGroup.of(subject);
    List<Field> containers = Pods.containers(program.set().template());
    return group.setup().poolsGpus()
        || Lists.any(
            program.invocations(),
            command ->
                command.has("--use-ray")
                    || command
                        .option("--distributed-executor-backend")
                        .filter(word -> program.resolve(word).text().equals("ray"))
                        .isPresent())
        || Lists.any(
            Lists.map(containers, container -> new Program(subject, program.set(), container)),
            each ->
                each.mentions(
                        "ray start",
                        "ray_address",
                        "ray_cluster",
                        "ray_start",
                        "multi-node",
                        "multinode")
                    || (group.hasPeers()
                        && (each.mentions("ray")
                            || Lists.any(each.invocations(), Invocation::isScript))));
  }

  private static void checkContainer(RankDemand demand, Program program, Report report) {
    // A container without GPUs runs on something else, or gets them in a way that cannot be seen.
    long gpus = program.gpus().orElse(0);
    long needed = demand.ranksPerPod().orElseThrow();
    if (gpus > 0 && needed > gpus) {
      report.add(
          demand.at(),
          "%s needs %d GPUs in this pod (%s%s), and container \"%s\" gets %d, so it cannot start."
              .formatted(
                  demand.program(),
                  needed,
                  demand.sizes(),
                  demand.nodes() > 1 ? ", over " + demand.nodes() + " nodes" : "",
                  program.container().get("name").text(),
                  gpus),
          "Give the container %d GPUs, or start fewer ranks.".formatted(needed));
    }
  }

  private static void checkGroup(
      RankDemand demand, Program program, RankGroup group, Report report) {
    // With this variable, the command may use a Ray cluster that is no part of the workload.
    if (!group.isAllOf(program)
        || program.container().get("env").named("RAY_ADDRESS").isPresent()) {
      return;
    }
    long gpus = group.gpus().orElse(0);
    if (gpus > 0 && demand.ranks() > gpus) {
      report.add(
          demand.at(),
          "%s needs %d GPUs (%s), and %s has %d in %s, so it cannot start."
              .formatted(
                  demand.program(),
                  demand.ranks(),
                  demand.sizes(),
                  group.describe(),
                  gpus,
                  Plural.of(group.pods(), "pod")),
          "Add GPUs or pods, or lower the parallel sizes.");
    }
  }
}
