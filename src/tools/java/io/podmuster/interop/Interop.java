package io.podmuster.interop;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.podmuster.interop.Scenario.Run;
import io.podmuster.testing.Command;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * What {@code make interop} runs. It exits with 1 if a run fails, and with 2 if it cannot start.
 */
@CommandLine.Command(name = "make interop")
public final class Interop implements Callable<Integer> {
  private static final Duration KEPT = Duration.ofMinutes(30);

  @Option(
      names = "--peers",
      required = true,
      paramLabel = "DIR",
      description = "PEERS=DIR: the programs and their manifests, as in docs/integrations.md")
  private Path folder;

  @Option(
      names = "--only",
      description = "ONLY=REGEX: the runs to play, such as job/failure/volcano")
  private @Nullable Pattern only;

  @Option(names = "--lanes", description = "LANES=N: how many runs are played at once")
  private int lanes = 48;

  @Option(names = "--keep", description = "KEEP=1: plays only what ONLY names, and stays up")
  private boolean keep;

  @Option(names = "--record", description = "RECORD=1: records the operators' pods instead")
  private boolean record;

  public static void main(String[] arguments) {
    int code = new CommandLine(new Interop()).execute(arguments);
    // The watch and the relay fail as the cluster goes, which is no news.
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {});
    System.exit(code);
  }

  @Override
  public Integer call() throws InterruptedException {
    Peers peers = new Peers(folder);
    if (!peers.missing().isEmpty()) {
      peers.missing().forEach(path -> System.err.println("Missing: " + path));
      System.err.println("docs/integrations.md says what PEERS must hold.");
      return 2;
    }
    List<Run> runs = scenarios().flatMap(Scenario::runs).filter(this::isChosen).toList();
    if (lanes < 1 || (runs.isEmpty() && only != null)) {
      System.err.println(lanes < 1 ? "LANES must be at least 1." : "No run matches " + only);
      return 2;
    }
    Instant start = Instant.now();
    System.out.println(
        "Starting a control plane, the programs and Podmuster. Logs are in target/e2e.");
    Site site = new Site(peers);
    if (record) {
      new Recorder(site).recordAll();
      return 0;
    }
    boolean passed = runs.isEmpty() || play(site, runs, start);
    if (keep) {
      System.out.printf(
          "Running for %d minutes; Ctrl-C ends it. In another shell:%n  export KUBECONFIG=%s PATH=%s:$PATH%n",
          KEPT.toMinutes(),
          site.testbed().kubeconfig(),
          Path.of(Command.tool("kubectl")).getParent());
      Thread.sleep(KEPT.toMillis());
    }
    return passed ? 0 : 1;
  }

  private static Stream<Scenario> scenarios() {
    return Stream.of(
            WaveScenarios.all(),
            RayScenarios.all(),
            ClusterScenarios.all(),
            WhyScenarios.all(),
            DefaultScenarios.all(),
            KaiScenarios.all(),
            KindScenarios.all())
        .flatMap(each -> each);
  }

  private boolean isChosen(Run run) {
    return only == null ? !keep : only.matcher(run.id()).find();
  }

  private boolean play(Site site, List<Run> runs, Instant start) throws InterruptedException {
    System.out.printf("Ready after %d s. Playing %d runs.%n", secondsSince(start), runs.size());
    Results results = new Results(runs);
    ExecutorService threads = Executors.newFixedThreadPool(lanes);
    for (Setup setup :
        runs.stream().map(run -> run.scenario().setup()).distinct().sorted().toList()) {
      List<Run> batch = runs.stream().filter(run -> run.scenario().setup() == setup).toList();
      try {
        site.use(setup);
      } catch (AssertionError e) {
        batch.forEach(run -> results.fail(run, e.getMessage()));
        continue;
      }
      threads.invokeAll(
          batch.stream()
              .map(
                  run ->
                      Executors.callable(
                          () -> play(site, run, "lane-" + runs.indexOf(run), results)))
              .toList());
    }
    System.out.printf(
        "%s%n%n%d of %d runs failed, in %d s.%n",
        results.table(), results.failures(), runs.size(), secondsSince(start));
    System.out.println(site.explanations().summary());
    site.endedPrograms().forEach(program -> System.out.println(program + " ended early."));
    return results.failures() == 0 && site.endedPrograms().isEmpty();
  }

  private void play(Site site, Run run, String name, Results results) {
    Lane lane = new Lane(site, run, name);
    try {
      lane.open();
      run.scenario().steps().accept(lane);
      results.pass(run);
    } catch (AssertionError | RuntimeException e) {
      results.fail(run, "In namespace %s: %s\n%s".formatted(name, e, lane.describe()));
      if (keep) {
        return;
      }
    }
    lane.clear();
  }

  private static long secondsSince(Instant start) {
    return Duration.between(start, Instant.now()).toSeconds();
  }
}
