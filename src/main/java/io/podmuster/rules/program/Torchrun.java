package io.podmuster.rules.program;

import io.podmuster.kube.Lists;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the settings of PyTorch's launcher. */
final class Torchrun {
  private static final Set<String> NAMES =
      Set.of("torchrun", "torch.distributed.run", "torch.distributed.launch");
  private static final Set<String> SWITCHES =
      Set.of(
          "--standalone",
          "-m",
          "--module",
          "--no-python",
          "--run-path",
          "--use-env",
          "--virtual-local-rank");

  private Torchrun() {}

  /** The container's commands that start it, each with the launcher's own options alone. */
  static List<Invocation> commandsOf(Program program) {
    return Lists.map(
        program.invocationsOf(NAMES),
        command -> command.beforeProgram(option -> SWITCHES.contains(option) ? 0 : 1));
  }

  /** How many processes it starts in the pod; empty if that cannot be known. */
  static Optional<Program.Size> processes(Program program) {
    List<Invocation> commands = commandsOf(program);
    if (commands.isEmpty()) {
      // The image's own command is not known, but whoever wrote a number down meant it to be used.
      return program.statesCommand()
          ? Optional.empty()
          : program.variable(RankSetup.TORCH_PROCESSES).flatMap(program::sizeOf);
    }
    return commands.stream()
        .filter(command -> !command.isOpenEnded())
        .flatMap(
            command ->
                command
                    .option("--nproc-per-node", "--nproc")
                    .or(() -> program.variable(RankSetup.TORCH_PROCESSES))
                    .stream())
        .flatMap(word -> sizeOf(program.resolve(word), program).stream())
        .max(Comparator.comparingLong(Program.Size::value));
  }

  private static Optional<Program.Size> sizeOf(Invocation.Word word, Program program) {
    if (!word.text().equals("auto") && !word.text().equals("gpu")) {
      return program.sizeOf(word);
    }
    long gpus = program.gpus().orElse(0);
    return gpus > 0 ? Optional.of(new Program.Size(gpus, word.at())) : Optional.empty();
  }
}
