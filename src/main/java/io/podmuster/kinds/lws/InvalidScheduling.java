package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kinds.lws.Scheduling.Group;
import io.podmuster.kube.Names;
import io.podmuster.model.PodSet;
import io.podmuster.model.Roles;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.schedulers.kubernetes.GroupSpec;
import io.podmuster.settings.Severity;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

final class InvalidScheduling extends Rule {
  InvalidScheduling() {
    super(
        "lws.scheduling-invalid",
        Severity.DENY,
        "spec.scheduling holds a policy, constraint or claim from which LeaderWorkerSet can make no PodGroup, so no pod starts.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Scheduling scheduling = Scheduling.unambiguous(workload).orElse(null);
    if (scheduling == null) {
      return;
    }
    if (scheduling.level().equals(Scheduling.ROLE) && scheduling.size() < 2) {
      report.add(
          workload.spec().get("leaderWorkerTemplate", "size"),
          "Scheduling by role needs a worker, but size is %d, so the worker PodGroup cannot be made."
              .formatted(scheduling.size()),
          "Set size to 2 or more, or schedule at the replica level.");
    }
    for (Group group : scheduling.groups()) {
      GroupSpec.check(group.field(), report);
      checkDisruption(group, report);
      checkTopologyKeys(group, report);
      checkCounts(group, scheduling.size(), report);
      workload.podSet(group.name()).ifPresent(set -> checkClaims(group, set, report));
    }
    checkTemplates(workload, scheduling, report);
  }

  private static void checkDisruption(Group group, Report report) {
    Field mode = group.field().get(Scheduling.DISRUPTION);
    if (mode.isPresent() && mode.get("single").isPresent() == mode.get("all").isPresent()) {
      report.add(
          mode,
          "The disruption mode must have exactly one of single and all, or no PodGroup can be made.",
          "Write {single: {}} or {all: {}}.");
    } else if (mode.get("all").isPresent() && !group.isGang()) {
      report.add(
          mode,
          "Disruption mode all needs a gang, but the %s policy is basic, so no PodGroup can be made."
              .formatted(group.name()),
          "Add schedulingPolicy: {gang: {}} beside it, or use {single: {}}.");
    }
  }

  private static void checkTopologyKeys(Group group, Report report) {
    for (Field constraint : group.topology()) {
      Field key = constraint.get("key");
      if (!Names.isQualifiedName(key.text())) {
        report.add(
            key,
            "Topology key \"%s\" is no label key, so no PodGroup can be made."
                .formatted(key.text()),
            "Name a node label, such as topology.kubernetes.io/zone.");
      }
    }
  }

  private static void checkCounts(Group group, long size, Report report) {
    Field gang = group.policy().get("gang");
    if (!group.isRole()) {
      if (gang.get("minGroupCount").isPresent()) {
        report.add(
            gang.get("minGroupCount"),
            "LeaderWorkerSet refuses minGroupCount: its gangs always need all their pods.",
            "Remove minGroupCount.");
      }
      return;
    }
    long pods = group.name().equals(Roles.LEADER) ? 1 : size - 1;
    long minCount = gang.get("minCount").numberOr(pods);
    if (minCount != pods && minCount >= 1 && pods >= 1) {
      report.add(
          gang.get("minCount"),
          "minCount is %d, but LeaderWorkerSet accepts only %d, the number of %s pods in a replica."
              .formatted(minCount, pods, group.name()),
          "Remove minCount; it then follows size.");
    }
  }

  private static void checkClaims(Group group, PodSet set, Report report) {
    List<Field> claims = group.field().get("resourceClaims").items();
    Set<String> declared = new HashSet<>();
    set.spec().get("resourceClaims").items().forEach(claim -> declared.add(identity(claim)));
    for (Field claim : claims) {
      String name = claim.get("name").text();
      Field direct = claim.get("resourceClaimName");
      Field template = claim.get("resourceClaimTemplateName");
      if (!Names.isDnsLabel(name)
          || direct.isPresent() == template.isPresent()
          || !Names.isDnsSubdomain(direct.or(template).text())) {
        report.add(
            claim,
            "Group claim \"%s\" is malformed, so no PodGroup can be made.".formatted(name),
            "Give it a DNS label as its name, and one valid resourceClaimName or resourceClaimTemplateName.");
      } else if (!declared.contains(identity(claim))) {
        report.add(
            claim,
            "The %s template has no claim \"%s\" with the same source, so its pods would not share the group's claim."
                .formatted(group.name(), name),
            "Repeat this entry in the template's spec.resourceClaims.");
      }
    }
  }

  static String identity(Field claim) {
    return String.join(
        "\n",
        claim.get("name").text(),
        claim.get("resourceClaimName").text(),
        claim.get("resourceClaimTemplateName").text());
  }

  private static void checkTemplates(Workload workload, Scheduling scheduling, Report report) {
    List<String> classes =
        workload.templates().stream()
            .map(template -> template.get("spec", "priorityClassName").text())
            .distinct()
            .toList();
    if (classes.size() > 1) {
      report.add(
          scheduling.field(),
          "The leader has priority class \"%s\" and the workers \"%s\", but LeaderWorkerSet gives all its PodGroups one."
              .formatted(classes.get(0), classes.get(1)),
          "Give both templates the same priorityClassName.");
    }
    for (Field template : workload.templates()) {
      Field named = template.get("spec", "schedulingGroup");
      if (named.isPresent()) {
        report.add(
            scheduling.field(),
            "%s names a PodGroup, but under spec.scheduling LeaderWorkerSet names each pod's group itself."
                .formatted(named.path()),
            "Remove either schedulingGroup or spec.scheduling.");
      }
    }
  }
}
