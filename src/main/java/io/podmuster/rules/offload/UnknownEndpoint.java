package io.podmuster.rules.offload;

import io.podmuster.json.Field;
import io.podmuster.model.PodSet;
import io.podmuster.rules.Effect;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.OffloadSettings;
import io.podmuster.settings.Severity;
import java.util.List;

final class UnknownEndpoint extends Rule {
  static final String ID = "offload.unknown-endpoint";

  UnknownEndpoint() {
    super(
        ID,
        Severity.WARN,
        "The offload label names an endpoint that is not configured, or that this namespace may not use, so Podmuster refuses the pods.");
  }

  @Override
  public void check(Subject subject, Report report) {
    for (PodSet set : OffloadedPods.of(subject.workload())) {
      check(
          OffloadedPods.endpoint(set),
          subject.workload().namespace(),
          subject.settings().offload(),
          report);
    }
  }

  static void check(Field label, String namespace, OffloadSettings settings, Report report) {
    String name = label.text();
    if (settings.allows(name, namespace)) {
      return;
    }
    if (settings.endpoint(name).isPresent()) {
      report.add(
          label,
          "Namespace \"%s\" may not use endpoint \"%s\", so Podmuster will refuse the pods."
              .formatted(namespace, name),
          "Ask an administrator to add the namespace to the setting offload.endpoints.%s.namespaces."
              .formatted(name));
      return;
    }
    List<String> usable =
        settings.endpoints().keySet().stream()
            .filter(other -> settings.allows(other, namespace))
            .toList();
    report.add(
        label,
        "No endpoint \"%s\" is configured, so Podmuster will refuse the pods.".formatted(name),
        NearNames.didYouMean(name, usable)
            + "Name an endpoint from the setting offload.endpoints, or remove the label to run in the cluster.");
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }
}
