package io.podmuster.bench;

import io.podmuster.e2e.harness.Replica;
import java.net.URI;

/** A route that answers reviews, and the process behind it. */
record Webhook(URI url, Usage usage) {
  /** What one round cost the server. */
  record Cost(double cpuMicros, double perSecond) {
    @Override
    public String toString() {
      return Table.text("%.0f us, %,.0f/s", cpuMicros, perSecond);
    }
  }

  static Webhook of(Replica replica, String path) {
    return new Webhook(
        URI.create("https://127.0.0.1:" + replica.port() + path),
        new Usage(replica.process().pid()));
  }

  /** A pod must come back patched, and anything else allowed without a finding. */
  Timings send(String review, int count, int connections) {
    byte[] request =
        Load.request(
            "POST", url.getPath() + "?timeout=10s", "Content-Type: application/json", review);
    boolean isPod = review.contains("\"kind\":\"Pod\"");
    return new Load(url, connections)
        .send(
            count,
            i -> request,
            answer ->
                answer.contains("\"allowed\":true")
                    && !answer.contains("\"warnings\"")
                    && (!isPod || answer.contains("\"patch\"")));
  }

  Cost measure(String review, int count) {
    double before = usage.cpuSeconds();
    Timings timings = send(review, count, Site.CONNECTIONS);
    return new Cost((usage.cpuSeconds() - before) * 1e6 / count, timings.perSecond());
  }
}
