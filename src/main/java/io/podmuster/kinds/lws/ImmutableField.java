package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;

final class ImmutableField extends LwsSpecRule {
  ImmutableField() {
    super(
        "lws.immutable-field",
        Severity.DENY,
        "An update changes the subgroups, the group identity or the termination policy, which are fixed when a LeaderWorkerSet is created.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    // A DisaggregatedSet makes a new LeaderWorkerSet for a changed role.
    if (subject.previous().isEmpty() || !subject.workload().is(Lws.LEADER_WORKER_SET)) {
      return;
    }
    Field before = subject.previous().get().spec();
    compare(subGroupSize(before), subGroupSize(spec), "subGroupSize", "none", report);
    compare(
        before.get("groupIdentity"), spec.get("groupIdentity"), "groupIdentity", "Ordinal", report);
    String termination = "podTerminationPolicy";
    compare(before.get(termination), spec.get(termination), termination, "Sequential", report);
  }

  private static void compare(
      Field before, Field after, String name, String fallback, Report report) {
    String was = Values.isBlank(before) ? fallback : before.node().asText();
    String now = Values.isBlank(after) ? fallback : after.node().asText();
    if (!was.equals(now)) {
      report.add(
          after,
          "The %s changes from %s to %s, which LWS cannot do to existing groups."
              .formatted(name, was, now),
          "Keep the old value, or create a new LeaderWorkerSet.");
    }
  }
}
