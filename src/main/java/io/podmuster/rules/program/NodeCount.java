package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.text.Plural;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

final class NodeCount extends ProgramRule {
  /** The bounds of one {@code --nnodes}, which are equal unless the job is elastic. */
  private record Bounds(Program program, String launcher, long least, long most, Field at) {
    String stated() {
      return least == most ? Long.toString(least) : least + ":" + most;
    }
  }

  NodeCount() {
    super(
        "program.node-count",
        "The --nnodes of torchrun, vLLM or SGLang does not match the number of pods. The ranks wait for nodes that never come, or some pods are left out.");
  }

  @Override
  public void check(Subject subject, Report report) {
    RankGroup group = RankGroup.of(subject);
    List<Bounds> all = new ArrayList<>(0);
    Program.of(subject).forEach(program -> all.addAll(boundsOf(program)));
    for (Bounds bounds : all) {
      if (!group.isAllOf(bounds.program())) {
        continue;
      }
      String start = "%s runs with --nnodes %s".formatted(bounds.launcher(), bounds.stated());
      if (bounds.least() > group.pods() && group.pods() > 0) {
        report.add(
            bounds.at(),
            "%s, and %s has %s, so it will wait for nodes that never come."
                .formatted(start, group.describe(), Plural.of(group.pods(), "pod")),
            "Make the two numbers agree.");
      } else if (bounds.most() > 1
          && podsRunning(bounds, all, group) > bounds.most()
          && !maySplit(bounds.program())
          && !group.setup().splitsReplicas(subject.workload())) {
        report.add(
            bounds.at(),
            "%s in %d pods, so some of them cannot join."
                .formatted(start, podsRunning(bounds, all, group)),
            "Make the two numbers agree.");
      }
    }
  }

  /** Whether the pods may work out smaller groups among themselves. */
  private static boolean maySplit(Program program) {
    return program.mentions("$((", "expr ", "subgroup");
  }

  /**
   * A leader and its workers run one program. Other roles, and the replicas of one, may each run
   * their own.
   */
  private static long podsRunning(Bounds bounds, List<Bounds> all, RankGroup group) {
    List<PodSet> sets = bounds.program().workload().members();
    boolean together =
        sets.size() == 2
            && Lists.any(sets, set -> Roles.leads(set.role()))
            && Lists.all(
                sets,
                set ->
                    group.podsOf(set) == set.count().value()
                        && Lists.any(
                            all,
                            other ->
                                other.most() == bounds.most()
                                    && other
                                        .program()
                                        .set()
                                        .template()
                                        .path()
                                        .equals(set.template().path())));
    return together ? group.pods() : bounds.program().set().count().value();
  }

  /** Whether the container's command says that it is one of several nodes. */
  static boolean spansPods(Program program) {
    return Lists.any(boundsOf(program), bounds -> bounds.most() > 1);
  }

  private static List<Bounds> boundsOf(Program program) {
    List<Bounds> found = new ArrayList<>(0);
    add(
        "torchrun",
        Lists.filter(Torchrun.commandsOf(program), each -> !each.has("--standalone")),
        program,
        found);
    add("vLLM", program.invocationsOf(RankDemand.VLLM), program, found);
    add("SGLang", program.invocationsOf(RankDemand.SGLANG), program, found);
    return found;
  }

  private static void add(
      String launcher, List<Invocation> commands, Program program, List<Bounds> found) {
    for (Invocation command : commands) {
      Invocation.Word word = command.option("--nnodes").map(program::resolve).orElse(null);
      if (word == null || command.isOpenEnded()) {
        continue;
      }
      int colon = word.text().indexOf(':');
      Optional<Program.Size> most =
          program.sizeOf(new Invocation.Word(word.text().substring(colon + 1), word.at()));
      Optional<Program.Size> least =
          colon < 0
              ? most
              : program.sizeOf(new Invocation.Word(word.text().substring(0, colon), word.at()));
      if (least.isPresent() && most.isPresent()) {
        found.add(
            new Bounds(program, launcher, least.get().value(), most.get().value(), word.at()));
      }
    }
  }
}
