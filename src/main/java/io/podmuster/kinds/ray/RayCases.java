package io.podmuster.kinds.ray;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.model.Gang;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.OperatorGang;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.rules.gang.GangFacts;
import io.podmuster.rules.gang.StatedGang;
import io.podmuster.rules.name.DuplicateName;
import io.podmuster.rules.offload.OffloadedPods;

/** Ray's cases of the general rules. */
final class RayCases {
  /** KubeRay names a worker pod after the first 50 characters of "cluster-group". */
  private static final int POD_PREFIX = 50;

  private RayCases() {}

  static void checkGroupNames(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.hasShape(Ray.RAY_CLUSTER)) {
      workload
          .podSets()
          .forEach(set -> checkGroupName(workload, set.source().get("groupName"), report));
    }
  }

  private static void checkGroupName(Workload workload, Field name, Report report) {
    String text = name.text();
    int suffix = workload.is(Ray.RAY_CLUSTER) ? 0 : "-abcde".length();
    int underscore = text.indexOf('_');
    if (!Names.isLabelValue(text)) {
      report.add(
          name,
          "The group name \"%s\" becomes a label value, where it is not valid, so Kubernetes will refuse the group's pods."
              .formatted(text),
          Values.DNS_LABEL);
    } else if (underscore >= 0 && workload.name().length() + suffix + 1 + underscore < POD_PREFIX) {
      report.add(
          name,
          "The group name \"%s\" becomes part of pod names, which cannot have an underscore, so Kubernetes will refuse the group's pods."
              .formatted(text),
          "Use dashes in place of the underscores.");
    }
  }

  static void checkRepeats(Subject subject, Report report) {
    if (subject.workload().hasShape(Ray.RAY_CLUSTER)) {
      DuplicateName.check(
          subject.workload().spec().get("workerGroupSpecs"), "groupName", "worker groups", report);
    }
  }

  static void checkCounting(GangFacts facts, Report report) {
    if (!facts.workload().hasShape(Ray.RAY_CLUSTER)) {
      return;
    }
    for (StatedGang stated : facts.gangs(OperatorGang.Source.PODMUSTER)) {
      if (stated.has(GangScheduler.Feature.COUNTS_ONLY)) {
        checkMinCount(stated, report);
      }
      if ((stated.has(GangScheduler.Feature.COUNTS_ONLY)
              || stated.has(GangScheduler.Feature.COUNTS_BY_ROLE_ONLY))
          && facts.workload().elasticity() == Workload.Elasticity.AUTOSCALED) {
        stated.sets().forEach(set -> checkHosts(set, stated, report));
      }
    }
  }

  private static void checkMinCount(StatedGang stated, Report report) {
    Gang gang = stated.gang();
    boolean anyPodWillDo =
        gang.parts().size() == 1 && stated.sets().get(0).hostGroups().size() == 1;
    if (stated.explicit()
        && !anyPodWillDo
        && stated.needsMoreThan(1)
        && gang.minimum() < gang.firstWave()) {
      report.add(
          stated.at(),
          "Under %s any %d of the %d pods meet this minimum, so the cluster may start without its head or with part of a replica."
              .formatted(stated.system().orElseThrow(), gang.minimum(), gang.firstWave()),
          "Remove the annotation, or use Volcano.");
    }
  }

  private static void checkHosts(PodSet set, StatedGang stated, Report report) {
    PodSet.HostGroups hosts = set.hostGroups();
    boolean mayGrow =
        set.source().get("maxReplicas").numberOr(Integer.MAX_VALUE)
            > Math.max(
                stated.gang().role().isEmpty() ? 0 : 1,
                set.source().get("minReplicas").numberOr(0));
    if (hosts.size() > 1 && mayGrow) {
      report.add(
          hosts.at(),
          "Under %s, a replica that the autoscaler adds to the running gang starts host by host, so some of its %d hosts may hold their nodes while the rest find none."
              .formatted(stated.system().orElseThrow(), hosts.size()),
          "Use Volcano, which keeps each replica whole, or set minReplicas and maxReplicas to one number.");
    }
  }

  static void checkOffloaded(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.hasShape(Ray.RAY_CLUSTER)
        && workload.elasticity() == Workload.Elasticity.AUTOSCALED
        && !OffloadedPods.of(workload).isEmpty()) {
      report.add(
          workload.spec().get("enableInTreeAutoscaling"),
          "The autoscaler adds and removes single pods, which can never join or leave an offloaded group.",
          "Turn autoscaling off and set each worker group's replicas.");
    }
  }
}
