package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kube.Resources;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class TpuSubgroup extends LwsSpecRule {
  TpuSubgroup() {
    super(
        "lws.tpu-subgroup",
        Severity.WARN,
        "The leader asks for TPUs but has no place of its own in a subgroup, so LWS refuses its pod or gives two hosts one TPU id.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    long each = subGroupSize(spec).numberOr(0);
    if (each < 1 || Resources.ofPod(leaderTemplate(spec)).get("google.com/tpu").signum() <= 0) {
      return;
    }
    if (excludesLeader(spec)) {
      report.add(
          group(spec).get("subGroupPolicy", "subGroupPolicyType"),
          "The leader asks for TPUs but is in no subgroup, so LWS cannot set its TPU variables and will refuse its pod.",
          "Give the leader a template without TPUs, or use LeaderWorker.");
    } else if (size(spec) % each != 0 && (size(spec) - 1) % each == 0) {
      report.add(
          subGroupSize(spec),
          "The leader asks for TPUs and joins a subgroup that already has %d workers, so two hosts get TPU_WORKER_ID 0."
              .formatted(each),
          "Give the leader a template without TPUs, or make size a multiple of subGroupSize.");
    }
  }
}
