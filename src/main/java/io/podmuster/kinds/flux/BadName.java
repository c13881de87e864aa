package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.rules.Report;

final class BadName extends MiniClusterRule {
  BadName() {
    super(
        "flux.bad-name",
        "A MiniCluster's name cannot serve as the name of its hosts, its Flux container or its Service, so the operator can create no pod.");
  }

  @Override
  void check(Field cluster, Field spec, Report report) {
    Field name = cluster.get("metadata", "name");
    Field service = spec.get("network", "headlessName");
    String lastHost = name.text() + "-" + Math.max(0, spec.get("size").numberOr(1) - 1);
    if (name.text().isEmpty()) {
      return;
    }
    if (!Names.isDnsLabel(lastHost)) {
      report.add(
          name,
          "The host name \"%s\" is no DNS label of at most 63 characters, so Kubernetes will refuse the MiniCluster's Job."
              .formatted(lastHost),
          "Use a shorter name, without dots.");
    } else if (!service.text().isEmpty() && !Names.isDnsLabel(service.text())) {
      report.add(
          service,
          "\"%s\" is no DNS label, so Kubernetes will refuse the MiniCluster's Service and pods."
              .formatted(service.text()),
          "Use at most 63 lower-case letters, digits and dashes.");
    }
  }
}
