package io.podmuster.rules.program;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The ranks that one command starts, each of which takes a GPU.
 *
 * @param program its name in messages
 * @param ranks the fewest that it starts, over all its nodes
 * @param sizes the settings that lead to that number, as a phrase
 * @param nodes over how many pods the command spreads those ranks itself; 0 if that cannot be read
 * @param mayUseRay whether Ray can place the ranks on other pods
 * @param exchange false if the ranks are mere copies, which need not talk to each other
 */
record RankDemand(
    String program,
    long ranks,
    String sizes,
    Field at,
    long nodes,
    boolean mayUseRay,
    boolean exchange) {
  static final Set<String> VLLM =
      Set.of(
          "vllm",
          "vllm.entrypoints.openai.api_server",
          "vllm.entrypoints.api_server",
          "dynamo.vllm");
  static final Set<String> SGLANG = Set.of("sglang", "sglang.launch_server", "dynamo.sglang");

  /** With any of these, vLLM's other data-parallel ranks may run elsewhere. */
  private static final String[] SPREAD_DATA = {
    "--data-parallel-rank",
    "-dpn",
    "--data-parallel-start-rank",
    "-dpr",
    "--data-parallel-address",
    "-dpa",
    "--data-parallel-backend",
    "-dpb",
    "--data-parallel-hybrid-lb",
    "-dph",
    "--data-parallel-external-lb",
    "-dpe",
    "--headless"
  };

  private record Factor(String name, Program.Size size) {}

  static List<RankDemand> of(Program program) {
    List<RankDemand> demands = new ArrayList<>(0);
    program
        .invocationsOf(VLLM)
        .forEach(command -> ofVllm(command, program).ifPresent(demands::add));
    program
        .invocationsOf(SGLANG)
        .forEach(command -> ofSglang(command, program).ifPresent(demands::add));
    // With Gloo the ranks compute on CPUs, or may share a GPU.
    Torchrun.processes(program)
        .filter(size -> !program.mentions("gloo"))
        .ifPresent(
            size ->
                demands.add(
                    new RankDemand(
                        "torchrun",
                        size.value(),
                        "one for each process",
                        size.at(),
                        1,
                        false,
                        true)));
    return demands;
  }

  /** The fewest ranks on the fullest pod; empty if that cannot be known. */
  OptionalLong ranksPerPod() {
    return nodes == 0 ? OptionalLong.empty() : OptionalLong.of((ranks + nodes - 1) / nodes);
  }

  private static Optional<RankDemand> ofVllm(Invocation command, Program program) {
    String backend =
        command
            .option("--distributed-executor-backend")
            .map(word -> program.resolve(word).text())
            .orElse("");
    if (backend.equals("external_launcher")) {
      return Optional.empty();
    }
    List<Factor> factors = new ArrayList<>();
    add("tensor", command.option("--tensor-parallel-size", "-tp"), program, factors);
    add("pipeline", command.option("--pipeline-parallel-size", "-pp"), program, factors);
    Optional<Invocation.Word> local = command.option("--data-parallel-size-local", "-dpl");
    if (local.isPresent() && program.sizeOf(local.get()).isEmpty()) {
      // With none, this pod only serves the API.
      return Optional.empty();
    } else if (local.isPresent()) {
      add("local data", local, program, factors);
    } else if (!command.has(SPREAD_DATA)) {
      add("data", command.option("--data-parallel-size", "-dp"), program, factors);
    }
    return demand(
        "vLLM",
        factors,
        nodes(command.option("--nnodes", "-n"), program),
        !backend.equals("mp"),
        command);
  }

  private static Optional<RankDemand> ofSglang(Invocation command, Program program) {
    List<Factor> factors = new ArrayList<>();
    add("tensor", command.option("--tensor-parallel-size", "--tp-size", "--tp"), program, factors);
    add(
        "pipeline",
        command.option("--pipeline-parallel-size", "--pp-size", "--pp"),
        program,
        factors);
    long nodes = nodes(command.option("--nnodes"), program);
    // Data-parallel attention divides the tensor ranks among its copies, and adds none.
    if (nodes == 1 && !command.has("--enable-dp-attention")) {
      add("data", command.option("--data-parallel-size", "--dp-size", "--dp"), program, factors);
    }
    return demand("SGLang", factors, nodes, command.has("--use-ray"), command);
  }

  private static long nodes(Optional<Invocation.Word> stated, Program program) {
    return stated.map(word -> program.sizeOf(word).map(Program.Size::value).orElse(0L)).orElse(1L);
  }

  /** A size that cannot be read is at least 1. */
  private static void add(
      String name, Optional<Invocation.Word> word, Program program, List<Factor> factors) {
    word.flatMap(program::sizeOf)
        .filter(size -> size.value() > 1)
        .ifPresent(size -> factors.add(new Factor(name, size)));
  }

  private static Optional<RankDemand> demand(
      String program, List<Factor> factors, long nodes, boolean mayUseRay, Invocation command) {
    if (factors.isEmpty() || command.isOpenEnded() || command.has("--config")) {
      return Optional.empty();
    }
    return Optional.of(
        new RankDemand(
            program,
            factors.stream().mapToLong(factor -> factor.size().value()).reduce(1, (a, b) -> a * b),
            String.join(
                " times ",
                Lists.map(factors, each -> each.name() + " size " + each.size().value())),
            factors.get(0).size().at(),
            nodes,
            mayUseRay && nodes == 1,
            Lists.any(factors, factor -> !factor.name().endsWith("data"))));
  }
}
