package io.podmuster.rules.queue;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.KueueKeys;
import io.podmuster.model.Topology;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;

final class TopologyUnknownToKueue extends KueueRule {
  TopologyUnknownToKueue() {
    super(
        "queue.topology-not-asked",
        "A queued workload asks Podmuster for a topology. Kueue reads only its own annotation, before any pod exists, so it admits the workload although no domain has room.");
  }

  @Override
  protected void checkKueue(Subject subject, Queued queued, Report report) {
    for (Field template : subject.workload().templates()) {
      Topology asked = Topology.of(template);
      boolean required = !asked.required().isEmpty();
      if (!asked.isEmpty()) {
        report.add(
            template.annotation(required ? Keys.TOPOLOGY : Keys.PREFERRED_TOPOLOGY),
            "Kueue does not read this annotation, so it admits the workload whether or not one domain has room.",
            "If the queue's flavor has a Topology, add the annotation %s: %s to the template."
                .formatted(
                    required ? KueueKeys.REQUIRED_TOPOLOGY : KueueKeys.PREFERRED_TOPOLOGY,
                    required ? asked.required() : asked.preferred()));
      }
    }
  }

  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
