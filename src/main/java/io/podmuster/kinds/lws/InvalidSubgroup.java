package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class InvalidSubgroup extends LwsSpecRule {
  InvalidSubgroup() {
    super(
        "lws.invalid-subgroup",
        Severity.DENY,
        "The subGroupSize is missing or does not divide the group, or subgroup-exclusive-topology is set without subgroups.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field field = subGroupSize(spec);
    if (group(spec).get("subGroupPolicy").isAbsent()) {
      Field exclusive = subject.workload().body().annotation(LwsKeys.SUBGROUP_EXCLUSIVE_TOPOLOGY);
      if (exclusive.isPresent()) {
        report.add(
            exclusive,
            "Subgroups are to be placed exclusively, but there are none, which LWS refuses.",
            "Set leaderWorkerTemplate.subGroupPolicy, or remove the annotation.");
      }
      return;
    }
    long size = size(spec);
    long each = field.numberOr(1);
    if (field.isAbsent() || each < 1) {
      report.add(
          field,
          "The subGroupPolicy has no subGroupSize of 1 or more, so LWS cannot form the subgroups.",
          "Set subGroupSize, or remove subGroupPolicy.");
    } else if (size >= 1 && each > size) {
      report.add(
          field,
          "A subgroup of %d is larger than its group of %d, so LWS cannot form it."
              .formatted(each, size),
          "Lower subGroupSize, or raise size.");
    } else if (size >= 1 && (size - 1) % each != 0 && (excludesLeader(spec) || size % each != 0)) {
      report.add(
          field,
          excludesLeader(spec)
              ? "The %d workers do not divide into subgroups of %d, so LWS cannot form them."
                  .formatted(size - 1, each)
              : "Neither the %d pods nor the %d workers divide into subgroups of %d, so LWS cannot form them."
                  .formatted(size, size - 1, each),
          "Choose a subGroupSize that divides "
              + (excludesLeader(spec) ? "size - 1." : "size or size - 1."));
    }
  }
}
