package io.podmuster.bench;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Replica;
import io.podmuster.kube.Kinds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** What Podmuster adds to the creation of a pod, and what the pods of others cost it. */
final class CreationRows {
  private static final int ROUNDS = 3;
  private static final int PODS = 500;

  private final Site site;

  CreationRows(Site site) {
    this.site = site;
  }

  /**
   * The same pods go to two namespaces, one of which the webhooks leave out. No gate is lifted
   * meanwhile.
   */
  void run() {
    Replica replica = site.startAsFollower();
    site.routeTo(replica);
    Usage podmuster = new Usage(replica.process().pid());
    Api mutated = site.namespace("mutated");
    Api spared = site.namespace("kube-system");
    JsonNode mutatedSet = site.createSet(mutated, "serve", PODS);
    JsonNode sparedSet = site.createSet(spared, "serve", PODS);
    site.createHeldPods(mutated, PODS, i -> Samples.member(mutatedSet, i));

    List<Round> with = new ArrayList<>();
    List<Round> without = new ArrayList<>();
    double growth = 0;
    for (int round = 1; round <= ROUNDS; round++) {
      int first = round * PODS;
      with.add(
          round(
              podmuster,
              () ->
                  site.createHeldPods(mutated, PODS, i -> Samples.member(mutatedSet, first + i))));
      growth -= podmuster.liveHeapMegabytes();
      without.add(
          round(
              podmuster,
              () ->
                  site.create(
                      spared,
                      Kinds.POD,
                      PODS,
                      i -> Samples.member(sparedSet, first + i),
                      pod -> !Site.isHeld(pod))));
      growth += podmuster.liveHeapMegabytes();
    }
    Round on = median(with);
    Round off = median(without);
    Table.atMost(
        "Creating pods, with the mutation against none",
        1.3,
        on.seconds() / off.seconds(),
        "%.2fx",
        on + " against " + off);
    Table.row(
        Table.text("Live heap that %,d unrelated pods add", ROUNDS * PODS),
        "nothing",
        Table.text("%.1f MB", growth),
        growth < 0.5,
        "");
    site.clear();
  }

  private record Round(double seconds, double apiServerCpu, double podmusterCpu) {
    @Override
    public String toString() {
      return Table.text(
          "%.0f/s (CPU a pod: API server %.1f ms, Podmuster %.1f ms)",
          PODS / seconds, 1000 * apiServerCpu / PODS, 1000 * podmusterCpu / PODS);
    }
  }

  private Round round(Usage podmuster, Supplier<Timings> creation) {
    Usage apiServer = site.apiServer();
    double theirs = apiServer.cpuSeconds();
    double ours = podmuster.cpuSeconds();
    double seconds = creation.get().seconds();
    return new Round(seconds, apiServer.cpuSeconds() - theirs, podmuster.cpuSeconds() - ours);
  }

  private static Round median(List<Round> rounds) {
    return rounds.stream()
        .sorted(Comparator.comparingDouble(Round::seconds))
        .toList()
        .get(ROUNDS / 2);
  }
}
