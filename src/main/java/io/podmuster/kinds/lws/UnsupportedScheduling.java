package io.podmuster.kinds.lws;

import io.podmuster.kinds.lws.Scheduling.Group;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.schedulers.kubernetes.Native;
import io.podmuster.schedulers.volcano.Volcano;
import io.podmuster.settings.LwsSettings;
import io.podmuster.settings.LwsSettings.ControllerProvider;
import io.podmuster.settings.Severity;
import java.util.List;
import java.util.stream.Stream;

final class UnsupportedScheduling extends Rule {
  private static final String VERSION = "v1beta1";

  UnsupportedScheduling() {
    super(
        "lws.scheduling-unsupported",
        Severity.DENY,
        "The LeaderWorkerSet controller's provider cannot serve this spec.scheduling, so it creates no leaders. Only a warning unless lws.provider is volcano.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Scheduling scheduling = Scheduling.unambiguous(subject.workload()).orElse(null);
    if (scheduling == null) {
      return;
    }
    LwsSettings lws = subject.settings().lws();
    if (lws.provider() == ControllerProvider.VOLCANO) {
      checkVolcano(scheduling, report);
    } else if (lws.provider() == ControllerProvider.NONE && usesVolcano(subject)) {
      checkVolcano(scheduling, report.doubtfulUnless(false));
    } else if (lws.provider() == ControllerProvider.NONE && lws.standIn()) {
      report.addDoubtful(
          scheduling.field(),
          "The setting lws.provider says that the LeaderWorkerSet controller has no scheduler provider; it will then create no leaders.",
          "Use the label podmuster.io/gang in place of spec.scheduling, or ask an administrator to give the controller a provider.");
    } else if (lacksNativeApi(subject.cluster())) {
      report.addDoubtful(
          scheduling.field(),
          "The cluster does not serve Workload and PodGroup in scheduling.k8s.io/%s, so LeaderWorkerSet will create no leaders."
              .formatted(VERSION),
          "Use the label podmuster.io/gang in place of spec.scheduling, or ask an administrator to enable the GenericWorkload feature gate.");
    }
  }

  private static boolean usesVolcano(Subject subject) {
    return Lists.any(subject.workload().podSets(), set -> Volcano.runs(set, subject));
  }

  private static boolean lacksNativeApi(ClusterView cluster) {
    return Stream.of(Native.POD_GROUP, Native.WORKLOAD)
        .anyMatch(
            kind ->
                cluster.serves(kind) == ClusterView.Served.NO
                    || !cluster.servedVersion(kind).orElse(VERSION).equals(VERSION));
  }

  private static void checkVolcano(Scheduling scheduling, Report report) {
    String fix = "Write scheduling: {replica: {}}, which is one gang per replica.";
    if (!scheduling.level().equals(Scheduling.REPLICA)) {
      report.add(
          scheduling.field(),
          "LeaderWorkerSet's Volcano provider has no %s level, so it will create no leaders."
              .formatted(scheduling.level()),
          fix);
      return;
    }
    Group group = scheduling.groups().get(0);
    if (!group.isGang()) {
      report.add(
          group.policy(),
          "LeaderWorkerSet's Volcano provider makes only gangs, so it will create no leaders.",
          fix);
    }
    for (String name : List.of(Scheduling.CONSTRAINTS, Scheduling.DISRUPTION)) {
      if (group.field().get(name).isPresent()) {
        report.add(
            group.field().get(name),
            "LeaderWorkerSet's Volcano provider does not support %s, so it will create no leaders."
                .formatted(name),
            fix);
      }
    }
  }
}
