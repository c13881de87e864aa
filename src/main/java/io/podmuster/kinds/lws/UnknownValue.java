package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.Arrays;
import java.util.List;

final class UnknownValue extends LwsSpecRule {
  UnknownValue() {
    super(
        "lws.unknown-value",
        Severity.WARN,
        "A policy has a value that no known release of LWS accepts. It is a warning, since a newer release may.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field group = group(spec);
    among(spec.get("startupPolicy"), report, "LeaderCreated", "LeaderReady");
    among(spec.get("groupIdentity"), report, "Ordinal", "Hash");
    among(spec.get("groupReplacementPolicy"), report, "PostTermination", "Immediate");
    among(spec.get("podTerminationPolicy"), report, "Sequential", "Parallel");
    among(spec.get("rolloutStrategy", "type"), report, "RollingUpdate");
    among(spec.get("networkConfig", "subdomainPolicy"), report, "Shared", "UniquePerReplica");
    among(
        group.get("subGroupPolicy", "subGroupPolicyType"),
        report,
        "LeaderWorker",
        "LeaderExcluded");
    among(
        group.get("restartPolicy"),
        report,
        "RecreateGroupOnPodRestart",
        "RecreateGroupAfterStart",
        "None",
        "Default");
  }

  private static void among(Field field, Report report, String... values) {
    List<String> known = Arrays.asList(values);
    if (Values.breaks(field, known::contains)) {
      report.add(
          field,
          "No known release of LWS accepts \"" + field.text() + "\" here.",
          NearNames.didYouMean(field.text(), known)
              + "Use one of "
              + String.join(", ", known)
              + ".");
    }
  }
}
