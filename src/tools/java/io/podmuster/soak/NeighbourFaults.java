package io.podmuster.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.E2e;
import io.podmuster.e2e.harness.Neighbour;
import io.podmuster.kube.Kinds;
import io.podmuster.schedulers.coscheduling.Coscheduling;
import io.podmuster.testing.Await;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The faults that another webhook causes. Each checks that it has hit, and returns its evidence.
 */
final class NeighbourFaults {
  private static final Duration MISBEHAVES_FOR = Duration.ofSeconds(6);
  private static final int STUCK_PODS = 160;
  private static final Duration OTHER_GANG_WITHIN = Duration.ofSeconds(2);

  /** A namespace's ration for one reason, twice over since a new minute may begin. */
  private static final int MOST_EVENTS = 200;

  private final Api api;
  private final Ledger ledger;
  private final Traffic traffic;

  NeighbourFaults(Api api, Ledger ledger, Traffic traffic) {
    this.api = api;
    this.ledger = ledger;
    this.traffic = traffic;
  }

  String answer404() {
    return disturbReleases(Neighbour.refusing(404));
  }

  String putGateBack() {
    return disturbReleases(Neighbour.restoring("/spec/schedulingGates"));
  }

  private String disturbReleases(Function<JsonNode, ObjectNode> behaviour) {
    try (Neighbour neighbour = new Neighbour(api, "UPDATE", Kinds.POD, behaviour)) {
      Await.stays(MISBEHAVES_FOR, traffic::check);
      assertThat(neighbour.calls()).isPositive();
      return "it hit %d patches, and %d pods were held when it stopped"
          .formatted(neighbour.calls(), ledger.gated());
    }
  }

  String refuseWithRequestIds() {
    Api loud = namespace("loud");
    String evidence;
    try (Neighbour neighbour =
        new Neighbour(loud, "UPDATE", Kinds.POD, Neighbour.refusingWithRequestId())) {
      fill(loud, 4);
      Await.stays(Duration.ofSeconds(15), traffic::check);
      long events =
          loud.list(Kinds.EVENT).stream()
              .filter(event -> event.path("reason").asText().equals("ReleaseRefused"))
              .count();
      assertThat(events).isBetween(1L, (long) MOST_EVENTS);
      evidence = "%d refusals made %d Events".formatted(neighbour.calls(), events);
    }
    awaitReleaseAndEmpty(loud);
    return evidence;
  }

  String hang() {
    List<Api> stuck = List.of(namespace("one"), namespace("many"), namespace("groups"));
    List<Duration> waits = new ArrayList<>();
    int hanging;
    try (Neighbour one = new Neighbour(stuck.get(0), "UPDATE", Kinds.POD, Neighbour.hanging());
        Neighbour many = new Neighbour(stuck.get(1), "UPDATE", Kinds.POD, Neighbour.hanging());
        Neighbour groups =
            new Neighbour(stuck.get(2), "CREATE", Coscheduling.POD_GROUP, Neighbour.hanging())) {
      fill(stuck.get(0), STUCK_PODS);
      fill(stuck.get(1), 1);
      fill(stuck.get(2), 1);
      Await.until(
          "the writes to hang", () -> one.calls() > 0 && many.calls() > 0 && groups.calls() > 0);
      IntStream.range(0, 5).forEach(unused -> waits.add(timeOneGang()));
      hanging = one.calls() + many.calls() + groups.calls();
    }
    stuck.forEach(NeighbourFaults::awaitReleaseAndEmpty);
    Duration longest = waits.stream().max(Duration::compareTo).orElseThrow();
    assertThat(longest).as("the wait of a gang in another namespace").isLessThan(OTHER_GANG_WITHIN);
    return "with %d pods stuck in each of three namespaces and %d calls hanging, the slowest of five other gangs took %d ms"
        .formatted(STUCK_PODS, hanging, longest.toMillis());
  }

  /** From before its first pod is made until its last is released. */
  private Duration timeOneGang() {
    long start = System.nanoTime();
    String gang = traffic.bareGang(Scheduler.COSCHEDULING);
    ledger.awaitReleases(gang, Traffic.SIZE, Plan.PATIENCE);
    traffic.retire(gang);
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private Api namespace(String suffix) {
    return api.in(api.namespace() + "-" + suffix).createNamespace();
  }

  private static void fill(Api namespace, int gangSize) {
    IntStream.range(0, STUCK_PODS)
        .parallel()
        .forEach(
            i ->
                namespace.create(
                    Traffic.member("stuck-" + i / gangSize, i, gangSize, Scheduler.COSCHEDULING)));
  }

  private static void awaitReleaseAndEmpty(Api namespace) {
    Await.within(
        Plan.PATIENCE,
        "the release of every pod in " + namespace.namespace(),
        () -> namespace.list(Kinds.POD).stream().filter(pod -> !E2e.gates(pod).isEmpty()).count(),
        held -> held == 0);
    namespace.emptyNamespace();
  }
}
