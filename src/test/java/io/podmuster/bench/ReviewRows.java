package io.podmuster.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Replica;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a review costs, beside a bare Quarkus handler and a peer. */
final class ReviewRows {
  /** These come first, and compile the HTTP stack for the others too. */
  private static final int MUTATION_ROUNDS = 20;

  private static final int VALIDATION_ROUNDS = 15;
  private static final int PEER_ROUNDS = 4;
  private static final int ROUND = 15_000;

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

  void warm(Optional<Webhook> peer) {
    Replica replica = site.start();
    try (BareHandler bare = new BareHandler(site.tlsDir())) {
      Webhook floor = bare.webhook();
      mutation(Webhook.of(replica, "/mutate"), floor, peer);
      for (String file : List.of("lws.yaml", "trainjob.yaml")) {
        ObjectNode object = Samples.object(file);
        String what =
            "Validating a " + object.path("kind").asText() + ", CPU beside the bare handler";
        String review = Samples.review(object);
        List<Webhook.Cost> costs =
            inTurn(VALIDATION_ROUNDS, review, Webhook.of(replica, "/validate"), floor);
        compare(what, 3, review, costs.get(0), costs.get(1));
      }
      Usage usage = new Usage(replica.process().pid());
      Table.note(
          "Resident memory after these reviews, with no pod",
          Table.text("%.0f MB", usage.residentMegabytes()),
          Table.text(
              "peak %.0f MB; the bare handler holds %.0f MB",
              usage.peakMegabytes(), floor.usage().residentMegabytes()));
    }
  }

  private void mutation(Webhook podmuster, Webhook floor, Optional<Webhook> peer) {
    List<Webhook.Cost> costs = inTurn(MUTATION_ROUNDS, pod, podmuster, floor);
    compare("Pod mutation, CPU beside the bare handler", 1.5, pod, costs.get(0), costs.get(1));
    String what = "Pod mutation, CPU beside the peer";
    if (peer.isEmpty()) {
      Table.note(what, "not run", "needs --peer-url and --peer-pid");
      return;
    }
    Webhook.Cost theirs =
        cheapest(
            Stream.generate(() -> peer.get().measure(pod, ROUND / 5)).limit(PEER_ROUNDS).toList());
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

  private static void compare(
      String what, double target, String review, Webhook.Cost ours, Webhook.Cost floor) {
    Table.atMost(
        what,
        target,
        ours.cpuMicros() / floor.cpuMicros(),
        "%.2fx",
        Table.text("%s against %s; %,d bytes", ours, floor, review.length()));
  }

  /**
   * Each one's cheapest round, since compiling and noise only add. They take turns, so that a
   * disturbance falls on all alike.
   */
  private static List<Webhook.Cost> inTurn(int count, String review, Webhook... webhooks) {
    Map<Webhook, List<Webhook.Cost>> rounds = new HashMap<>();

    for (int round = 0; round < count; round++) {
      for (Webhook webhook : webhooks) {
        rounds
            .computeIfAbsent(webhook, unused -> new ArrayList<>())
            .add(webhook.measure(review, ROUND));
      }
    }
    return Stream.of(webhooks).map(rounds::get).map(ReviewRows::cheapest).toList();
  }

  private static Webhook.Cost cheapest(List<Webhook.Cost> rounds) {
    return Collections.min(rounds, Comparator.comparingDouble(Webhook.Cost::cpuMicros));
  }
}
