package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kinds.lws.LwsKeys;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** What Podmuster adds to the creation of a pod, and what the pods of others cost it. */
final class CreationRows {
  private static final int ROUNDS = 5;
  private static final int PODS = 400;

  /** The set whose pods go to the bare handler. */
  private static final String BARE = "bare";

  private final Site site;

  CreationRows(Site site) {
    this.site = site;
  }

  /**
   * The same pods go through Podmuster, through no webhook and through the bare handler, in turn.
   * No gate is lifted meanwhile.
   */
  void run() {
    Replica replica = site.startAsFollower();
    site.routeTo(replica);
    Usage podmuster = new Usage(replica.process().pid());
    Api covered = site.namespace("mutated");
    Api spared = site.namespace("kube-system");
    try (BareHandler bare = new BareHandler(site.tlsDir(), BareHandler.Style.REST)) {
      register(spared, bare.webhook());
      Series with = new Series(covered, "serve", podmuster, Site::isHeld);
      Series without =
          new Series(spared, "serve", podmuster, pod -> !Site.isHeld(pod) && !isSeen(pod));
      Series floor = new Series(spared, BARE, bare.webhook().usage(), CreationRows::isSeen);

      double growth = 0;
      for (int round = 0; round < ROUNDS; round++) {
        with.measure();
        growth -= podmuster.liveHeapMegabytes();
        without.measure();
        floor.measure();
        growth += podmuster.liveHeapMegabytes();
      }
      Round none = without.median();
      Table.atMost(
          "Creating gang pods, beside the bare handler",
          1.15,
          with.median().seconds() / floor.median().seconds(),
          "%.2fx",
          with.median() + " against " + floor.median());
      Table.note(
          "  beside no webhook",
          Table.text("%.2fx", with.median().seconds() / none.seconds()),
          none.toString());
      Table.row(
          Table.text("Live heap that %,d unrelated pods add", 2 * ROUNDS * PODS),
          "nothing",
          Table.text("%.1f MB", growth),
          growth < 0.5,
          "");
    }
    spared.delete(Kinds.MUTATING_WEBHOOKS, BARE);
    site.clear();
  }

  /** As cheaply as a webhook can be called: with no match condition and no second call. */
  private void register(Api api, Webhook bare) {
    ObjectNode pod = Samples.object("pod.yaml");
    bare.send(Samples.review(pod), 100_000, Site.CONNECTIONS);
    api.create(
        """
        apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        metadata: {name: %s}
        webhooks:
          - name: bare.example.com
            rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
            objectSelector: {matchLabels: {%s: %s}}
            admissionReviewVersions: [v1]
            sideEffects: None
            clientConfig: {url: "%s", caBundle: %s}
        """
            .formatted(BARE, LwsKeys.NAME, BARE, bare.url(), site.caBundle()));
    pod.withObjectProperty("metadata").remove("namespace");
    pod.withObject("/metadata/labels").put(LwsKeys.NAME, BARE);
    Await.until(
        "the bare webhook", () -> isSeen(api.dryRun(pod.toString()).succeeded().toString()));
  }

  private static boolean isSeen(String pod) {
    return pod.contains("\"seen\":");
  }

  private record Round(double seconds, double apiServerCpu, double webhookCpu) {
    @Override
    public String toString() {
      return Table.text(
          "%.0f/s (CPU a pod: API server %.1f ms, webhook %.1f ms)",
          PODS / seconds, 1000 * apiServerCpu / PODS, 1000 * webhookCpu / PODS);
    }
  }

  /** The pods of one LeaderWorkerSet, created round by round. */
  private final class Series {
    private final Api api;
    private final JsonNode set;
    private final Usage webhook;
    private final Predicate<String> expected;

    private final List<Round> rounds = new ArrayList<>();

    Series(Api api, String name, Usage webhook, Predicate<String> expected) {
      this.api = api;
      this.set = site.createSet(api, name, PODS);
      this.webhook = webhook;
      this.expected = expected;
    }

    void measure() {
      int first = rounds.size() * PODS;

      Usage apiServer = site.apiServer();
      double theirs = apiServer.cpuSeconds();
      double ours = webhook.cpuSeconds();
      double seconds =
          site.create(api, Kinds.POD, PODS, i -> Samples.member(set, first + i), expected)
              .seconds();
      rounds.add(new Round(seconds, apiServer.cpuSeconds() - theirs, webhook.cpuSeconds() - ours));
    }

    Round median() {
      return rounds.stream()
          .sorted(Comparator.comparingDouble(Round::seconds))
          .toList()
          .get(ROUNDS / 2);
    }
  }
}
