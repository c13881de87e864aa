package io.podmuster.bench;

import io.podmuster.testing.Daemon;
import io.podmuster.testing.Scratch;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** What a new replica's reviews cost, beside a new process of LWS's webhook. */
final class ColdRows {
  private static final int RUNS = 3;
  private static final int WARMING = 100_000;

  /** CPU microseconds for each review. */
  private record Run(double first, double next, double warm, double resident) {}

  private final Site site;
  private final String pod = Samples.review(Samples.object("pod.yaml"));

  ColdRows(Site site) {
    this.site = site;
  }

  void run(Optional<Path> lws) {
    // The load generator must be warm itself.
    Webhook.of(site.start(), "/mutate").send(pod, 20_000, Site.CONNECTIONS);
    List<Run> ours = new ArrayList<>();
    List<Run> theirs = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      ours.add(measure(Webhook.of(site.start(), "/mutate"), WARMING));
      site.stop();
      lws.ifPresent(program -> theirs.add(measureLws(program)));
    }
    row("CPU for a review, first 1,000", 2, Run::first, ours, theirs);
    row("  next 9,000", 3, Run::next, ours, theirs);
    row("  after 100,000 more", 8, Run::warm, ours, theirs);
    Table.note(
        "  resident memory then",
        Table.text("%.0f MB", median(ours, Run::resident)),
        theirs.isEmpty() ? "" : Table.text("LWS holds %.0f MB", median(theirs, Run::resident)));
  }

  private Run measure(Webhook webhook, int warming) {
    double first = webhook.measure(pod, 1000).cpuMicros();
    double next = webhook.measure(pod, 9000).cpuMicros();
    webhook.send(pod, warming, Site.CONNECTIONS);
    return new Run(
        first, next, webhook.measure(pod, 10_000).cpuMicros(), webhook.usage().residentMegabytes());
  }

  /** Go compiles nothing at run time, so it gets no warming. */
  private Run measureLws(Path program) {
    int port = Scratch.freePort();
    Path settings =
        Scratch.write(
            Scratch.folder("lws").resolve("config.yaml"),
            """
        apiVersion: config.lws.x-k8s.io/v1alpha1
        kind: Configuration
        leaderElection: {leaderElect: false}
        internalCertManagement: {enable: false}
        health: {healthProbeBindAddress: "0"}
        metrics: {bindAddress: "0"}
        webhook: {host: 127.0.0.1, port: %d, certDir: %s}
        """
                .formatted(port, site.tlsDir()));
    try (Daemon lws =
        new Daemon(
            "lws",
            List.of(
                program.toString(),
                "--config=" + settings,
                "--kubeconfig=" + site.kubeconfig(),
                "--zap-log-level=error"),
            Map.of())) {
      Webhook webhook =
          new Webhook(
              URI.create("https://127.0.0.1:" + port + "/mutate--v1-pod"), new Usage(lws.pid()));
      lws.await("LWS's webhook", () -> Scratch.isListening(port));
      Timings.pause(2);
      return measure(webhook, 1);
    }
  }

  private static void row(
      String what, int times, ToDoubleFunction<Run> figure, List<Run> ours, List<Run> theirs) {
    double own = median(ours, figure);
    if (theirs.isEmpty()) {
      Table.note(what, Table.text("%.0f us", own), "the target needs --lws");
    } else {
      double peer = median(theirs, figure);
      Table.row(
          what,
          "at most 1/" + times + " of LWS",
          Table.text("1/%.1f", peer / own),
          own * times <= peer,
          Table.text("%.0f us against %.0f us", own, peer));
    }
  }

  private static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
    return Timings.median(runs.stream().map(figure::applyAsDouble).toList());
  }
}
