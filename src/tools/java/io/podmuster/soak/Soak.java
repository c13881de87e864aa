package io.podmuster.soak;

import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.testing.Await;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What {@code make soak} runs: two replicas under steady traffic, through one fault after another.
 */
public final class Soak {
  private static final Duration LIMIT = Duration.ofMinutes(20);

  private record Phase(String name, boolean admissionsMayFail, Supplier<String> fault) {}

  private final Testbed testbed;
  private final Api api;
  private final Plan plan;
  private final Predicate<String> chosen;
  private final PrintStream out;
  private final List<String> evidence = new ArrayList<>();
  private final List<String> violations = new ArrayList<>();

  /**
   * @param chosen whether to play the phase of that name
   */
  Soak(Testbed testbed, Api api, Plan plan, Predicate<String> chosen, PrintStream out) {
    this.chosen = chosen;
    this.testbed = testbed;
    this.api = api;
    this.plan = plan;
    this.out = out;
  }

  /**
   * Exits with 1 after a violation, and with 2 if the soak could not be finished.
   *
   * @param arguments none, or a regular expression that finds the names of the phases to play
   */
  public static void main(String[] arguments) {
    System.out.println(
        "Soaking two replicas on a local control plane, for up to eight minutes. Logs are in target/e2e.\n");
    int exitCode =
        CompletableFuture.supplyAsync(
                () -> runInFull(String.join("|", arguments)), Traffic::startThread)
            .orTimeout(LIMIT.toSeconds(), TimeUnit.SECONDS)
            .exceptionally(
                failure -> {
                  System.err.println("The soak did not finish:");
                  failure.printStackTrace(System.err);
                  return 2;
                })
            .join();
    System.exit(exitCode);
  }

  private static int runInFull(String only) {
    Predicate<String> chosen = Pattern.compile(only, Pattern.CASE_INSENSITIVE).asPredicate();
    if (System.getenv("PODMUSTER_E2E_KUBECONFIG") != null) {
      throw new IllegalStateException(
          "The soak needs a control plane of its own; unset PODMUSTER_E2E_KUBECONFIG");
    }
    Testbed testbed = Testbed.get();
    return new Soak(
                testbed, testbed.api().in("soak").createNamespace(), Plan.FULL, chosen, System.out)
            .run()
            .isEmpty()
        ? 0
        : 1;
  }

  /** Returns the violations. */
  List<String> run() {
    Etcd etcd = new Etcd(testbed.controlPlane().etcdUrl());
    Installation podmuster = testbed.podmuster();
    podmuster.install(plan.values());
    podmuster.useLinks();
    List.of(podmuster.launch(Map.of()), podmuster.launch(Map.of())).forEach(Replica::awaitReady);
    Await.until(
        "the API server to reach Podmuster",
        () -> api.dryRun(Traffic.guest("probe", 0)),
        answer -> answer.ok() && answer.body().at("/spec/schedulingGates").size() == 1);
    FailedAdmissions admissions = new FailedAdmissions(api);
    try (Ledger ledger = new Ledger(etcd, api.namespace());
        Traffic traffic = new Traffic(api, ledger, plan.pause())) {
      Faults faults = new Faults(testbed, api, etcd, ledger, traffic, admissions, plan);
      // These live through every fault, so their groups must too, or come back.
      List<String> residents = Stream.of(Scheduler.values()).map(traffic::bareGang).toList();
      List<Phase> phases = choose(phases(faults, new NeighbourFaults(api, ledger, traffic)));
      out.println(Tally.HEADING);
      for (Phase phase : phases) {
        play(
            phase,
            ledger,
            admissions,
            () -> {
              Await.stays(plan.calm(), traffic::check);
              faults.leader();
              traffic.retire(traffic.bareGang(Scheduler.COSCHEDULING));
              ledger.judgePods(Plan.PATIENCE);
              if (plan.thorough()) {
                ledger.judgeGroups(Plan.PATIENCE);
              }
            });
      }
      play(
          new Phase("Everything deleted", false, () -> ""),
          ledger,
          admissions,
          () -> {
            traffic.stopMaking();
            residents.forEach(traffic::retire);
            ledger.judgePods(Plan.PATIENCE);
            if (violations.isEmpty()) {
              traffic.awaitEmpty();
            }
            ledger.judgeGroups(Plan.PATIENCE);
          });
    } finally {
      out.println();
      evidence.forEach(line -> out.println("- " + line));
      violations.forEach(line -> out.println("FAILED " + line));
    }
    out.println(violations.isEmpty() ? "\nPassed." : "\nFailed.");
    return violations;
  }

  private List<Phase> choose(List<Phase> all) {
    List<Phase> phases = all.stream().filter(phase -> chosen.test(phase.name())).toList();
    if (phases.isEmpty()) {
      throw new IllegalArgumentException(
          "ONLY matches none of the phases " + all.stream().map(Phase::name).toList());
    }
    return phases;
  }

  /** The API server's restart follows the compaction, and so gives it back its watch cache. */
  private static List<Phase> phases(Faults faults, NeighbourFaults neighbours) {
    return List.of(
        new Phase("No fault", false, () -> ""),
        new Phase("etcd compacted", true, faults::compactEtcd),
        new Phase("API server killed", true, faults::restartApiServer),
        new Phase("Leader killed", true, faults::killLeader),
        new Phase("Leader frozen", true, faults::freezeLeader),
        new Phase("Leader partitioned", false, faults::partitionLeader),
        new Phase("Slow API server", false, faults::slowApiServer),
        new Phase("Webhook answers 404", false, neighbours::answer404),
        new Phase("Webhook puts the gate back", false, neighbours::putGateBack),
        new Phase("Webhook hangs", false, neighbours::hang),
        new Phase("Webhook refuses with request ids", false, neighbours::refuseWithRequestIds),
        new Phase("PodGroup CRD reinstalled", false, faults::reinstallCrd),
        new Phase("`caBundle` wiped", true, faults::wipeCaBundle),
        new Phase("Secret deleted", false, faults::deleteSecret),
        new Phase("CA rotated", false, faults::rotateCa),
        new Phase("Both replicas rolled", false, faults::roll));
  }

  private void play(Phase phase, Ledger ledger, FailedAdmissions admissions, Runnable settle) {
    long start = System.nanoTime();
    String seen = phase.fault().get();
    settle.run();
    Tally tally = ledger.turnPage();
    tally.failedAdmissions = admissions.take();
    out.println(tally.row(phase.name(), Duration.ofNanos(System.nanoTime() - start)));
    if (!seen.isEmpty()) {
      evidence.add(phase.name() + ": " + seen + ".");
    }
    if (tally.overtaken > 0) {
      evidence.add(
          "%s: %d releases were overtaken by the deletion of their group."
              .formatted(phase.name(), tally.overtaken));
    }
    tally
        .violations(phase.admissionsMayFail())
        .forEach(each -> violations.add(phase.name() + ": " + each));
  }
}
