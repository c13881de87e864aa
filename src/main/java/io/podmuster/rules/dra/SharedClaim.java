package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class SharedClaim extends Rule {
  private static final int MOST_CONSUMERS = 256;

  /** An IMEX channel of NVIDIA's older driver, which exists to be shared. */
  private static final String OF_MANY_NODES = "imex.nvidia.com";

  SharedClaim() {
    super(
        "dra.shared-claim",
        Severity.WARN,
        "Several pods name one ResourceClaim. They all get the same devices, and with node-local ones must fit on one node. At most 256 can reserve a claim.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Map<String, Field> firstUse = new LinkedHashMap<>();
    Map<String, Long> pods = new HashMap<>();
    for (PodSet set : subject.workload().podSets()) {
      Set<String> counted = new HashSet<>();
      for (Field claim : set.spec().get("resourceClaims").items()) {
        Field source = claim.get("resourceClaimName");
        if (!source.text().isEmpty()
            && claim.get("resourceClaimTemplateName").isAbsent()
            && !isGroupClaim(subject.workload(), set)
            && counted.add(source.text())) {
          firstUse.putIfAbsent(source.text(), source);
          pods.merge(source.text(), set.total(), Long::sum);
        }
      }
    }
    firstUse.forEach((name, source) -> check(subject, source, pods.getOrDefault(name, 0L), report));
  }

  /** A role that lists claims for its PodGroup means to share them, and reserves them only once. */
  private static boolean isGroupClaim(Workload workload, PodSet set) {
    return workload.spec().get("scheduling", "replica", set.role(), "resourceClaims").isPresent();
  }

  private static void check(Subject subject, Field source, long pods, Report report) {
    String fix = "Use resourceClaimTemplateName, which gives each pod a claim of its own.";
    if (pods > MOST_CONSUMERS) {
      report.add(
          source,
          "%d pods share ResourceClaim \"%s\". Only %d can reserve it, so the rest stay Pending."
              .formatted(pods, source.text(), MOST_CONSUMERS),
          fix);
    } else if (pods > 1 && !isReachableFromEveryNode(subject, source)) {
      report.add(
          source,
          "%d pods share ResourceClaim \"%s\" and so the same devices. If those are local to a node, every pod that does not fit there stays Pending."
              .formatted(pods, source.text()),
          fix);
    }
  }

  private static boolean isReachableFromEveryNode(Subject subject, Field source) {
    Field claim = subject.lookup(Kinds.RESOURCE_CLAIM, source.text()).found().orElse(Field.ABSENT);
    Field allocation = claim.get("status", "allocation");
    List<Field> requests = claim.get("spec", "devices", "requests").items();
    return (allocation.isPresent() && allocation.get("nodeSelector").isAbsent())
        || (!requests.isEmpty()
            && Lists.all(
                requests,
                request ->
                    request.get("exactly").or(request).get("deviceClassName").is(OF_MANY_NODES)));
  }
}
