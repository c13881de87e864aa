package io.podmuster.schedulers.volcano;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.Topology;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.Member;
import java.util.List;
import java.util.Optional;

/**
 * Volcano only logs a tier name that it does not know, and then places the pods anywhere
 * (session.go; 1.16).
 */
final class VolcanoTopology {
  private VolcanoTopology() {}

  static void check(GangFacts facts, Report report) {
    for (Member member : facts.members()) {
      Field at = member.template().annotation(Keys.TOPOLOGY);
      String key = Topology.of(member.template()).required();
      if (key.isEmpty()
          || !member.isGroupedByPodmuster()
          || !Volcano.runs(member.set(), facts.subject())) {
        continue;
      }
      ClusterView cluster = facts.subject().cluster();
      Optional<List<String>> tiers =
          cluster.serves(Volcano.HYPER_NODE) == ClusterView.Served.NO
              ? Optional.of(List.of())
              : cluster
                  .list(Volcano.HYPER_NODE, "")
                  .map(all -> Lists.map(all, each -> each.get("spec", "tierName").text()));
      if (!VolcanoRequests.topology(member.template()).has(VolcanoRequests.TIER_NAME)) {
        report.add(
            at,
            "The pods have Volcano's own network-topology annotations too, and those win.",
            "Remove one or the other.");
      } else if (tiers.isPresent() && !tiers.get().contains(key)) {
        report.add(
            at,
            "No HyperNode has the tierName \"%s\", so Volcano will place the pods anywhere."
                .formatted(key),
            NearNames.didYouMean(key, tiers.get())
                + "Ask an administrator for HyperNodes of that label, which Volcano's label discovery makes.");
      }
    }
  }
}
