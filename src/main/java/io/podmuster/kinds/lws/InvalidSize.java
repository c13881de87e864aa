package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;

final class InvalidSize extends LwsSpecRule {
  private static final int MOST_REPLICAS = 1_000_000;

  InvalidSize() {
    super(
        "lws.invalid-size",
        Severity.DENY,
        "The size is below 1, replicas is negative or above a million, or their product passes 2147483647. LWS does not check this on a scale.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field size = group(spec).get("size");
    Field replicas = spec.get("replicas");
    if (Values.isOutside(size, 1, Integer.MAX_VALUE)) {
      report.add(
          size,
          "A group of size " + size.node() + " has no room for its leader, so LWS cannot run it.",
          "Use 1 or more. The size counts the leader.");
    }
    long groups = replicas.numberOr(1);
    if (Values.isOutside(replicas, 0, MOST_REPLICAS)) {
      report.add(replicas, "LWS cannot run " + groups + " replicas.", "Use 0 to 1000000.");
    } else if (groups == (int) groups
        && size(spec) == (int) size(spec)
        && groups * size(spec) > Integer.MAX_VALUE) {
      report.add(
          replicas,
          "%d replicas of size %d are more pods than LWS can count.".formatted(groups, size(spec)),
          "Keep replicas times size at or below 2147483647.");
    }
  }
}
