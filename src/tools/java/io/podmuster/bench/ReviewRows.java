package io.podmuster.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Fixtures;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** What a review costs, beside a bare Quarkus handler and a peer. */
final class ReviewRows {
  /** These come first, and compile the HTTP stack for the others too. */
  private static final int MUTATION_ROUNDS = 20;

  private static final int VALIDATION_ROUNDS = 15;
  private static final int NODES = 8;
  private static final int ROUND = 15_000;
  private static final int ROUND_SECONDS = 3;

  private final Site site;
  private final String pod = Samples.review(Samples.object("pod.yaml"));

  ReviewRows(Site site) {
    this.site = site;
  }

  void first() {
    Timings first = Webhook.of(site.start(), "/mutate").send(pod, 1000, 4);
    Table.atMost(
        "First 1,000 reviews after /readyz, p99",
        25,
        first.percentile(99),
        "%.1f ms",
        first.toString());
  }

  /** With nodes on which the workloads fit, so that no answer holds a warning. */
  void warm(Optional<Webhook> peer) {
    Api api = site.namespace(Fixtures.NAMESPACE);
    for (int i = 0; i < NODES; i++) {
      api.create(Samples.text("gpu-node.yaml").replace("NAME", "reviews-" + i));
    }
    Replica replica = site.start();
    try (BareHandler rest = new BareHandler(site.tlsDir(), BareHandler.Style.REST);
        BareHandler route = new BareHandler(site.tlsDir(), BareHandler.Style.ROUTE)) {
      mutation(Webhook.of(replica, "/mutate"), rest, route, peer);
      for (String file : List.of("lws.yaml", "trainjob.yaml")) {
        validation(Samples.object(file), Webhook.of(replica, "/validate"), rest, route);
      }
      Usage usage = new Usage(replica.process().pid());
      Table.note(
          "Resident memory after these reviews, with no pod",
          Table.text("%.0f MB", usage.residentMegabytes()),
          Table.text(
              "peak %.0f MB; the bare handler holds %.0f MB",
              usage.peakMegabytes(), rest.webhook().usage().residentMegabytes()));
    } finally {
      Stream.of(Kinds.NODE, Kinds.RESOURCE_SLICE)
          .forEach(
              kind ->
                  api.request("DELETE", api.path(kind, "") + "?labelSelector=example.com/bench"));
    }
  }

  private void mutation(
      Webhook podmuster, BareHandler rest, BareHandler route, Optional<Webhook> peer) {
    List<Webhook> webhooks = new ArrayList<>(List.of(podmuster, rest.webhook(), route.webhook()));
    peer.ifPresent(webhooks::add);
    List<Webhook.Cost> costs = inTurn(MUTATION_ROUNDS, pod, webhooks);
    compare("Pod mutation", 1.5, pod, costs);
    String what = "Pod mutation, CPU beside the peer";
    if (peer.isEmpty()) {
      Table.note(what, "not run", "needs --peer-url and --peer-pid");
      return;
    }
    Webhook.Cost theirs = costs.get(3);
    double times = theirs.cpuMicros() / costs.get(0).cpuMicros();
    Table.row(
        what,
        "at most 1/6",
        Table.text("1/%.1f", times),
        times >= 6,
        Table.text(
            "%s against %s; the peer holds %.0f MB",
            costs.get(0), theirs, peer.get().usage().peakMegabytes()));
  }

  private static void validation(
      ObjectNode object, Webhook podmuster, BareHandler rest, BareHandler route) {
    String review = Samples.review(object);
    List<Webhook.Cost> costs =
        inTurn(VALIDATION_ROUNDS, review, List.of(podmuster, rest.webhook(), route.webhook()));
    compare("Validating a " + object.path("kind").asText(), 3, review, costs);
  }

  /** The costs are Podmuster's, the bare REST handler's and the bare route's. */
  private static void compare(String what, double target, String review, List<Webhook.Cost> costs) {
    double ours = costs.get(0).cpuMicros();
    Table.atMost(
        what + ", CPU beside the bare handler",
        target,
        ours / costs.get(1).cpuMicros(),
        "%.2fx",
        Table.text("%s against %s; %,d bytes", costs.get(0), costs.get(1), review.length()));
    Table.note(
        "  beside the same as a plain route",
        Table.text("%.2fx", ours / costs.get(2).cpuMicros()),
        costs.get(2).toString());
  }

  /**
   * Each one's cheapest round, since compiling and noise only add. They take turns, so that a
   * disturbance falls on all alike. A slow one gets shorter rounds.
   */
  private static List<Webhook.Cost> inTurn(int count, String review, List<Webhook> webhooks) {
    Map<Webhook, Webhook.Cost> cheapest = new HashMap<>();
    for (int round = 0; round < count; round++) {
      for (Webhook webhook : webhooks) {
        Webhook.Cost best = cheapest.get(webhook);
        int reviews =
            best == null ? ROUND : (int) Math.min(ROUND, ROUND_SECONDS * best.perSecond());
        cheapest.merge(
            webhook,
            webhook.measure(review, reviews),
            BinaryOperator.minBy(Comparator.comparingDouble(Webhook.Cost::cpuMicros)));
      }
    }
    return webhooks.stream().map(cheapest::get).toList();
  }
}
