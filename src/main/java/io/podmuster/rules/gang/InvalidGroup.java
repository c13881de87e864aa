package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Names;
import io.podmuster.rules.GroupSpec;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import io.podmuster.workload.PodSet;
import io.podmuster.workload.Workload;
import io.podmuster.workload.trainer.TrainingRuntime;

final class InvalidGroup extends Rule {
  InvalidGroup() {
    super(
        "gang.invalid-group",
        Severity.DENY,
        "A PodGroup, or the part of a workload that one is made from, breaks the rules of its API, so the group is refused.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Field spec = workload.spec();
    if (workload.is(Kinds.NATIVE_POD_GROUP)) {
      checkNative(spec, report);
    } else if (workload.is(Kinds.NATIVE_WORKLOAD)) {
      spec.get("podGroupTemplates").items().forEach(template -> checkNative(template, report));
    } else if (workload.is(Kinds.VOLCANO_POD_GROUP)) {
      checkTiers(spec, report);
      spec.get("subGroupPolicy").items().forEach(subGroup -> checkTiers(subGroup, report));
    } else if (workload.is(Kinds.KAI_POD_GROUP)
        && spec.get("minMember").isPresent()
        && spec.get("minSubGroup").isPresent()) {
      report.addDoubtful(
          spec.get("minSubGroup"),
          "KAI takes either minMember or minSubGroup, so it may refuse the group or ignore one.",
          "Remove one of them.");
    }
    TrainingRuntime.of(workload)
        .ifPresent(runtime -> checkTiers(runtime.podGroupPolicy().get("volcano"), report));
    for (PodSet set : workload.podSets()) {
      GroupSpec.check(set.job().get("scheduling"), report);
      Field named = set.spec().get("schedulingGroup");
      if (named.isPresent() && !Names.isDnsSubdomain(named.get("podGroupName").text())) {
        Field name = named.get("podGroupName");
        report.add(
            name.or(named),
            "\"%s\" is no name of a PodGroup, so Kubernetes will refuse the pods."
                .formatted(name.text()),
            "Set podGroupName to a lower-case DNS name, or remove schedulingGroup.");
      }
    }
  }

  private static void checkNative(Field spec, Report report) {
    GroupSpec.check(spec, report);
    Field policy = spec.get("schedulingPolicy");
    if (policy.isAbsent()
        || (policy.get("gang").isPresent() && policy.get("gang", "minCount").isAbsent())) {
      report.add(
          policy,
          "The group states no minimum and is not basic, so Kubernetes will refuse it.",
          "Write {gang: {minCount: N}} or {basic: {}}.");
    }
  }

  private static void checkTiers(Field holder, Report report) {
    Field topology = holder.get("networkTopology");
    if (topology.get("highestTierAllowed").isPresent()
        && !topology.get("highestTierName").text().isEmpty()) {
      report.add(
          topology,
          "Both highestTierAllowed and highestTierName are set, so Volcano will refuse the PodGroup.",
          "Remove one of them.");
    }
  }
}
