package io.podmuster.kinds.kubeflow;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.List;

final class InvalidTrainingRoles extends Rule {
  private static final String NEVER = ", so the training operator will not run the job.";

  InvalidTrainingRoles() {
    super(
        "training.invalid-roles",
        Severity.DENY,
        "A TFJob, XGBoostJob, JAXJob, PaddleJob or v1 MPIJob lacks a role or a container that the training operator needs, or has a role that it refuses. Only a warning where its releases differ.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Framework framework = Framework.of(subject.workload()).orElse(null);
    if (framework == null) {
      return;
    }
    Field specs = framework.specsOf(subject.workload().object());
    if (specs.isAbsent()) {
      report.add(
          specs,
          "The job has no roles" + NEVER,
          "Add %s, or check the indentation.".formatted(framework.specs()));
      return;
    }
    specs.entries().keySet().stream()
        .filter(key -> specs.get(key).isPresent())
        .forEach(key -> checkRole(framework, key, specs.get(key), report));
    if (!framework.head().isEmpty()) {
      checkHead(framework.head(), specs, report);
    }
    if (framework.equals(Framework.TENSORFLOW)
        && specs.get("Chief").isPresent()
        && specs.get("Master").isPresent()) {
      report.add(
          specs.get("Master"),
          "The job has both a Chief and a Master" + NEVER,
          "Remove one of them.");
    }
  }

  private static void checkRole(Framework framework, String key, Field role, Report report) {
    List<String> known = framework.roles();
    if (!known.isEmpty() && !known.contains(key)) {
      // The controller mends the case of a key, where no webhook has refused it before.
      report
          .doubtfulUnless(!Lists.any(known, key::equalsIgnoreCase))
          .add(
              role,
              "A %s has no role \"%s\"%s".formatted(framework.kind(), key, NEVER),
              "Use only %s.".formatted(String.join(" and ", known)));
    }
    Field containers = role.get("template", "spec", "containers");
    if (!framework.container().isEmpty()
        && !containers.items().isEmpty()
        && containers.named(framework.container()).isEmpty()) {
      report.add(
          containers.item(0).get("name"),
          "Role %s has no container named \"%s\"%s".formatted(key, framework.container(), NEVER),
          "Give that name to the container that trains.");
    }
  }

  private static void checkHead(String head, Field specs, Report report) {
    Field replicas = specs.get(head, "replicas");
    if (specs.entries().keySet().stream().noneMatch(head::equalsIgnoreCase)) {
      report.add(
          specs.get(head),
          "The job has no " + head + NEVER,
          "Add the role %s, with one replica.".formatted(head));
    } else if (replicas.numberOr(1) != 1) {
      report.add(
          replicas,
          "Role %s has %s replicas and needs exactly one%s".formatted(head, replicas.node(), NEVER),
          "Set replicas to 1.");
    }
  }
}
