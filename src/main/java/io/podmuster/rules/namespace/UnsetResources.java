package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import io.podmuster.text.Prose;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

final class UnsetResources extends NamespaceRule {
  UnsetResources() {
    super(
        "namespace.unset-resources",
        Kinds.RESOURCE_QUOTA,
        "A ResourceQuota on CPU or memory makes that value compulsory for every container. One leaves it out, and no LimitRange supplies it.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (FuturePod pod : FuturePod.toBeCreated(subject)) {
      // Kubernetes does not ask the containers of a pod that has resources of its own.
      if (Quota.of(subject).isEmpty() || pod.hasPodLevelResources()) {
        continue;
      }
      List<Quota> quotas = Lists.filter(Quota.of(subject), quota -> quota.covers(pod, subject));
      for (Field container : Pods.containers(pod.template())) {
        SortedSet<String> unset = new TreeSet<>();
        List<String> demanding = new ArrayList<>();
        for (Quota quota : quotas) {
          List<String> own = unset(quota, pod, container);
          if (unset.addAll(own)) {
            demanding.add(quota.name());
          }
        }
        if (!unset.isEmpty()
            && !FuturePod.isHidden(Kinds.LIMIT_RANGE, subject)
            && pod.staysAsWritten()) {
          String values = Prose.list(List.copyOf(unset));
          pod.qualify(report)
              .add(
                  container.get("resources"),
                  "%s leaves out %s, which ResourceQuota %s makes compulsory and no LimitRange supplies%s"
                      .formatted(
                          Template.describe(container), values, Prose.list(demanding), REFUSED),
                  "Set " + values + " on the container.");
        }
      }
    }
  }

  private static List<String> unset(Quota quota, FuturePod pod, Field container) {
    Map<String, BigDecimal> hard = quota.hard().amounts();
    List<String> unset = new ArrayList<>(0);
    for (String resource : List.of("cpu", "memory")) {
      if ((hard.containsKey(resource) || hard.containsKey("requests." + resource))
          && !pod.requestsOf(container).amounts().containsKey(resource)) {
        unset.add("requests." + resource);
      }
      if (hard.containsKey("limits." + resource)
          && !pod.limitsOf(container).amounts().containsKey(resource)) {
        unset.add("limits." + resource);
      }
    }
    return unset;
  }
}
