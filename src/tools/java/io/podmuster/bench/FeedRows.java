package io.podmuster.bench;

import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** Clusters that are larger than the test control plane can hold, from a generated feed. */
final class FeedRows {
  private static final Duration LIMIT = Duration.ofMinutes(10);

  private record Size(
      int gangPods, int finishedJobs, int deployments, int mebibytes, boolean fits) {
    @Override
    public String toString() {
      String others =
          Table.text(
              ", %dk finished Jobs, %dk Deployments", finishedJobs / 1000, deployments / 1000);
      return Table.text(
          "%dk pods%s in %d MiB", gangPods / 1000, finishedJobs > 0 ? others : "", mebibytes);
    }
  }

  private final Site site;

  FeedRows(Site site) {
    this.site = site;
  }

  void run() {
    site.routeTo(site.start());
    Api api = site.namespace("originals");
    Copies copies = new Copies(api);
    for (Size size :
        List.of(
            new Size(50_000, 50_000, 20_000, 512, true),
            new Size(150_000, 0, 0, 1024, true),
            new Size(150_000, 150_000, 50_000, 512, false))) {
      site.stop();
      try (Feed feed =
          new Feed(
              site.podmusterAccess(),
              copies.of(size.gangPods(), size.finishedJobs(), size.deployments()))) {
        measure(size, feed, api);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    api.emptyNamespace();
  }

  private void measure(Size size, Feed feed, Api api) {
    long start = System.nanoTime();
    Replica replica = site.launchOn(feed.kubeconfig(), size.mebibytes());
    try {
      replica.awaitReady();
      double ready = Timings.secondsSince(start);
      site.routeTo(replica);
      Await.within(
          LIMIT, "full caches", replica::readiness, text -> !text.contains("not read yet"));
      double filled = Timings.secondsSince(start);
      Usage usage = new Usage(replica.process().pid());
      awaitIdle(usage);
      double idle = Timings.secondsSince(start);
      double release = secondsToRelease(api, "gang-" + System.nanoTime() % 100_000);
      Webhook.of(replica, "/mutate")
          .send(Samples.review(Samples.object("pod.yaml")), 30_000, Site.CONNECTIONS);
      long dropped = (long) replica.metric("podmuster_cache_dropped_namespaces");
      double peak = usage.peakMegabytes() / 1.048576;
      Table.row(
          size.toString(),
          size.fits() ? "fits" : "degrades, lives",
          Table.text("%.0f MiB", peak),
          peak < size.mebibytes() && (dropped == 0) == size.fits(),
          Table.text(
              "peak resident; live heap %.0f MB; %,.0f objects estimated at %.0f of %.0f MB, %d dropped",
              usage.liveHeapMegabytes(),
              replica.metric("podmuster_cache_objects"),
              replica.metric("podmuster_cache_bytes") / 1e6,
              replica.metric("podmuster_cache_budget_bytes") / 1e6,
              dropped));
      Table.note(
          "  ready; caches filled; every group looked at",
          "",
          Table.text(
              "%.0f s; %.0f s; %.0f s. A new gang is then released in %.1f s. %d calls for generated objects",
              ready, filled, idle, release, feed.callsForGenerated()));
    } finally {
      replica.kill();
    }
  }

  static void awaitIdle(Usage usage) {
    Await.within(
        LIMIT,
        "an idle Podmuster",
        () -> {
          double before = usage.cpuSeconds();
          Timings.pause(2);
          return usage.cpuSeconds() - before;
        },
        seconds -> seconds < 0.2);
  }

  private static double secondsToRelease(Api api, String name) {
    long start = System.nanoTime();
    api.tryCreate(Tenants.gangJob(name)).succeeded();
    Await.until(
        "the release of " + name,
        () -> api.list(Kinds.POD, "job-name=" + name),
        pods -> pods.size() == Tenants.GANG && !Site.isHeld(pods.toString()));
    return Timings.secondsSince(start);
  }
}
