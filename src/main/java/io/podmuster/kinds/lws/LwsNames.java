package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kinds.core.StatefulSets;
import io.podmuster.kube.Names;
import io.podmuster.model.Count;
import io.podmuster.model.IntOrPercent;
import io.podmuster.model.NameLimit;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.name.DuplicateName;
import io.podmuster.rules.name.InvalidName;
import java.math.RoundingMode;
import java.util.List;

/** The names that LWS derives from a set's, and from those of a DisaggregatedSet's roles. */
final class LwsNames {
  private static final int HASH_SUFFIX = "-12345678".length();
  private static final int LEADER_POD_SUFFIX = "-1234567890-abcde".length();

  private LwsNames() {}

  static List<NameLimit> limits(Workload workload) {
    if (!workload.hasShape(Lws.LEADER_WORKER_SET)) {
      return List.of();
    }
    Field spec = workload.spec();
    int taken = 0;
    if (workload.is(Lws.DISAGGREGATED_SET)) {
      long slice = Count.of(workload.object().get("spec", "slices"), 1).lastIndex();
      taken = HASH_SUFFIX + ("-" + slice + "-" + workload.body().get("name").text()).length();
    }
    boolean workers = LwsSpecRule.size(spec) > 1;
    if (spec.get("groupIdentity").is("Hash")) {
      return workers
          ? List.of(
              StatefulSets.nameLimit(taken + HASH_SUFFIX),
              StatefulSets.nameLimit(taken + LEADER_POD_SUFFIX).only("under LWS 0.11, "))
          : List.of(
              NameLimit.of(
                  Names.MAX_LABEL - HASH_SUFFIX - taken,
                  "LWS appends a hash to make each leader's host name, which is limited to 63"));
    }
    if (!workers) {
      return List.of(StatefulSets.nameLimit(taken));
    }
    Count replicas = Count.of(spec.get("replicas"), 1);
    long surge =
        IntOrPercent.resolve(
                LwsSpecRule.rolling(spec).get("maxSurge"), replicas.value(), RoundingMode.UP)
            .orElse(0);
    long lastInRollout = replicas.lastIndex() + Math.max(0, Math.min(surge, replicas.value()));
    return List.of(
        StatefulSets.nameLimit(taken + ("-" + replicas.lastIndex()).length()),
        StatefulSets.nameLimit(taken + ("-" + lastInRollout).length())
            .only("for the extra groups of a rollout, "));
  }

  static void checkRole(Subject subject, Report report) {
    if (subject.workload().is(Lws.DISAGGREGATED_SET)) {
      InvalidName.checkPart(
          subject.workload().body().get("name"), "role", "LeaderWorkerSet", report);
    }
  }

  static void checkRepeats(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.is(Lws.DISAGGREGATED_SET) && workload.speaksForObject()) {
      DuplicateName.check(workload.object().get("spec", "roles"), "name", "roles", report);
    }
  }
}
