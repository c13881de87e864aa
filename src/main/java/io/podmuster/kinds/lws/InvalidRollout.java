package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.model.Count;
import io.podmuster.model.IntOrPercent;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import io.podmuster.text.Plural;
import java.math.RoundingMode;

final class InvalidRollout extends LwsSpecRule {
  InvalidRollout() {
    super(
        "lws.invalid-rollout",
        Severity.DENY,
        "A bound of the rolling update is malformed, or maxUnavailable and maxSurge both come to 0, so no update can proceed. Scaling down can bring that about.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field rolling = rolling(spec);
    Field maxUnavailable = rolling.get("maxUnavailable");
    Field maxSurge = rolling.get("maxSurge");
    checkBound(maxUnavailable, report);
    checkBound(maxSurge, report);
    if (Values.isOutside(rolling.get("partition"), 0, Integer.MAX_VALUE)) {
      report.add(
          rolling.get("partition"),
          "The partition is negative, which LWS cannot use.",
          "Use 0 or more.");
    }
    long replicas = Count.of(spec.get("replicas"), 1).value();
    long unavailable = IntOrPercent.resolve(maxUnavailable, replicas, RoundingMode.DOWN).orElse(1);
    long surge =
        maxSurge.isAbsent()
            ? 0
            : IntOrPercent.resolve(maxSurge, replicas, RoundingMode.UP).orElse(1);
    if (replicas > 0 && unavailable == 0 && surge == 0) {
      report.add(
          maxUnavailable,
          "With %s, maxUnavailable (%s) and maxSurge both come to 0, so no group could ever be updated."
              .formatted(Plural.of(replicas, "replica"), maxUnavailable.node().asText()),
          "Set maxUnavailable or maxSurge to 1 or more.");
    }
  }

  private static void checkBound(Field bound, Report report) {
    boolean invalid =
        bound.node().isTextual()
            ? IntOrPercent.percent(bound).orElse(Long.MAX_VALUE) > 100
            : Values.isOutside(bound, 0, Integer.MAX_VALUE);
    if (invalid) {
      report.add(
          bound,
          bound.node() + " is no bound that LWS can use in a rolling update.",
          "Use a whole number of 0 or more without quotes, or a percentage up to \"100%\".");
    }
  }
}
