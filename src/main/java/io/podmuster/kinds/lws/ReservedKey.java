package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import io.podmuster.settings.Severity;
import java.util.List;

final class ReservedKey extends LwsSpecRule {
  private static final List<String> LABELS =
      List.of(LwsKeys.GROUP_INDEX, LwsKeys.GROUP_KEY, LwsKeys.SUBGROUP_INDEX, LwsKeys.SUBGROUP_KEY);
  private static final List<String> ANNOTATIONS =
      List.of(
          LwsKeys.GROUP_IDENTITY,
          LwsKeys.LEADER_ADDRESS,
          LwsKeys.SUBGROUP_SIZE,
          LwsKeys.WORKLOAD_AWARE_SCHEDULING,
          LwsKeys.WORKLOAD_NAME);
  private static final String FIX = "Remove it; LWS sets it on each pod.";

  ReservedKey() {
    super(
        "lws.reserved-key",
        Severity.DENY,
        "A template presets a label or annotation that LWS works out for each pod, and LWS trusts it. Only workers marked as leaders are denied.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field index = group(spec).get("workerTemplate").label(LwsKeys.WORKER_INDEX);
    if (index.is("0") && size(spec) > 1) {
      report.add(
          index, "Index 0 makes LWS take every worker for a leader, so no group will form.", FIX);
    }
    for (Template template : Template.of(subject)) {
      LABELS.forEach(key -> warn(key, template.pod().label(key), report));
      ANNOTATIONS.forEach(key -> warn(key, template.pod().annotation(key), report));
    }
  }

  private static void warn(String key, Field preset, Report report) {
    if (preset.isPresent()) {
      report.addDoubtful(
          preset,
          "The template presets "
              + key
              + ". LWS may keep that value for every pod, which mixes up the groups.",
          FIX);
    }
  }
}
