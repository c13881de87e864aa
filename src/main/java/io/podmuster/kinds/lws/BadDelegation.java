package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.LwsSettings.ControllerProvider;
import io.podmuster.settings.Severity;

final class BadDelegation extends Rule {
  static final String TEMPLATE = "scheduling.k8s.io/group-template-name";
  static final String PARENT = "scheduling.k8s.io/parent-compositepodgroup";

  BadDelegation() {
    super(
        "lws.scheduling-delegation",
        Severity.DENY,
        "The annotations that hand a LeaderWorkerSet's PodGroups to its owner's Workload lead nowhere, so no PodGroup is made. Only a warning unless lws.provider is kubernetes.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    Scheduling scheduling = Scheduling.of(workload).orElse(null);
    ControllerProvider provider = subject.settings().lws().provider();
    if (scheduling == null || provider == ControllerProvider.VOLCANO) {
      return;
    }
    Report found = report.doubtfulUnless(provider == ControllerProvider.KUBERNETES);
    Field template = workload.body().annotation(TEMPLATE);
    Field parent = workload.body().annotation(PARENT);
    if (template.is("")) {
      found.add(
          template,
          "The template's name is empty, so no PodGroup can be made.",
          "Name a template of the owner's Workload, or remove the annotation.");
    } else if (template.isPresent()
        && workload.is(Lws.LEADER_WORKER_SET)
        && Meta.controller(workload.object()).isAbsent()) {
      found.add(
          template,
          "The PodGroups are to come from the owner's Workload, but this LeaderWorkerSet has no controller owner.",
          "Remove the annotation; LeaderWorkerSet then makes its own Workload.");
    } else if (template.isPresent() && scheduling.levels().contains(Scheduling.ROLE)) {
      found.add(
          template,
          "The annotation names one template, but scheduling by role needs two, so no PodGroup can be made.",
          "Schedule at the replica level, or remove the annotation.");
    }
    if (parent.is("") || (parent.isPresent() && template.isAbsent())) {
      found.add(
          parent,
          "A parent group needs a name, and the annotation %s beside it.".formatted(TEMPLATE),
          "Set both annotations, or remove this one.");
    }
  }
}
