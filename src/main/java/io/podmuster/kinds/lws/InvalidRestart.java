package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidRestart extends LwsSpecRule {
  private static final int DEFAULT_BASE = 10;
  private static final int DEFAULT_CAP = 300;

  InvalidRestart() {
    super(
        "lws.invalid-restart",
        Severity.DENY,
        "The restartBackoff is not a positive base at or below its cap, or a restart limit is set while groups are never recreated.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field group = group(spec);
    Field policy = group.get("restartPolicy");
    if (policy.is("None") || policy.is("Default")) {
      for (String member : Values.setAmong(group, List.of("maxGroupRestarts", "restartBackoff"))) {
        report.add(
            group.get(member),
            "Under restartPolicy %s groups are never recreated, so LWS refuses %s."
                .formatted(policy.text(), member),
            "Use RecreateGroupOnPodRestart or RecreateGroupAfterStart, or remove " + member + ".");
      }
    }
    Field base = group.get("restartBackoff", "baseSeconds");
    Field cap = group.get("restartBackoff", "capSeconds");
    long first = base.numberOr(DEFAULT_BASE);
    long longest = cap.numberOr(DEFAULT_CAP);
    if (first <= 0 || longest <= 0) {
      report.add(
          first <= 0 ? base : cap, "LWS refuses a backoff of 0 seconds or less.", "Use 1 or more.");
    } else if (first > longest) {
      report.add(
          base.or(cap),
          "The backoff starts at %d seconds, above its cap of %d, which LWS refuses."
              .formatted(first, longest),
          "Lower baseSeconds, or raise capSeconds.");
    }
  }
}
