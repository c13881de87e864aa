package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

/** A rule about a LeaderWorkerSet, alone or as a role of a DisaggregatedSet. */
abstract class LwsSpecRule extends Rule {
  LwsSpecRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.hasShape(Lws.LEADER_WORKER_SET)) {
      check(subject, workload.spec(), report);
    }
  }

  abstract void check(Subject subject, Field spec, Report report);

  static Field group(Field spec) {
    return spec.get("leaderWorkerTemplate");
  }

  static long size(Field spec) {
    return group(spec).get("size").numberOr(1);
  }

  static Field leaderTemplate(Field spec) {
    return group(spec).get("leaderTemplate").or(group(spec).get("workerTemplate"));
  }

  static Field subGroupSize(Field spec) {
    return group(spec).get("subGroupPolicy", "subGroupSize");
  }

  static boolean excludesLeader(Field spec) {
    return group(spec).get("subGroupPolicy", "subGroupPolicyType").is("LeaderExcluded");
  }

  static Field rolling(Field spec) {
    return spec.get("rolloutStrategy", "rollingUpdateConfiguration");
  }
}
