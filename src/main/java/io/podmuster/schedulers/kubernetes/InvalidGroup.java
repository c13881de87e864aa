package io.podmuster.schedulers.kubernetes;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.model.PodSet;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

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
    if (workload.is(Native.POD_GROUP)) {
      checkNative(spec, report);
    } else if (workload.is(Native.WORKLOAD)) {
      spec.get("podGroupTemplates").items().forEach(template -> checkNative(template, report));
    }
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
}
