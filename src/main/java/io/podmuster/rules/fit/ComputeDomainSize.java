package io.podmuster.rules.fit;

import io.podmuster.kube.Lists;
import io.podmuster.kube.Meta;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.model.claims.ComputeDomains;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.settings.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class ComputeDomainSize extends Rule {
  ComputeDomainSize() {
    super(
        "fit.compute-domain-size",
        Severity.WARN,
        "A ComputeDomain's numNodes is above the pods that claim its channel. Each pod brings one node, and with driver versions that wait for that number the pods never start.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    // One pod, or one part of a workload, does not show how many there are.
    if (!GangFacts.of(subject).showsAllPods() || GangFacts.of(subject).isPartOfAnother()) {
      return;
    }
    Map<String, List<PodSet>> users = new LinkedHashMap<>();
    for (PodSet set : workload.podSets()) {
      set.spec().get("resourceClaims").items().stream()
          .map(claim -> claim.get("resourceClaimTemplateName").text())
          .filter(name -> !name.isEmpty())
          .distinct()
          .forEach(name -> users.computeIfAbsent(name, unused -> new ArrayList<>()).add(set));
    }
    users.forEach(
        (template, sets) ->
            ComputeDomains.supplying(template, workload.namespace(), subject.cluster())
                .ifPresent(
                    domain -> {
                      long nodes = domain.get("spec", "numNodes").numberOr(0);
                      long pods = Lists.sum(sets, PodSet::total);
                      if (pods > 0 && pods < nodes) {
                        report.addDoubtful(
                            sets.get(sets.size() - 1).count().at(),
                            "ComputeDomain %s expects %d nodes, and this workload brings at most %d. Unless another workload joins it, a driver that waits for numNodes never starts the pods."
                                .formatted(Meta.name(domain), nodes, pods),
                            "Set the ComputeDomain's numNodes to 0, or to the number of pods.");
                      }
                    }));
  }
}
