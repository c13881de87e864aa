package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;
import java.util.regex.Pattern;

final class BadMember extends MemberRule {
  private static final String NOTHING = "so the ensemble operator will create nothing.";
  private static final Pattern PLAIN_REF = Pattern.compile("\\w[\\w./+-]*");

  BadMember() {
    super(
        "flux.bad-member",
        Severity.DENY,
        "An Ensemble has no member, or one without a MiniCluster, an image or a plain branch name, or a sidecar port that is no number. The operator fails or panics, and creates nothing.");
  }

  @Override
  public void check(Subject subject, Report report) {
    if (!subject.workload().hasShape(Flux.ENSEMBLE)) {
      return;
    }
    Field spec = subject.workload().spec();
    if (spec.get("members").items().isEmpty()) {
      report.add(
          spec.get("members"),
          "The Ensemble has no member, " + NOTHING,
          "Add a member with minicluster and ensemble.");
    }
    Field port = spec.get("sidecar", "port");
    long number = port.numberInText().orElse(0);
    if (port.isPresent() && (number < 1 || number > 65_535)) {
      report.add(
          port,
          "%s is no string that holds a port, %s".formatted(port.node(), NOTHING),
          "Use a quoted number such as \"50051\".");
    }
    super.check(subject, report);
  }

  @Override
  void check(EnsembleMember member, Report report) {
    if (member.cluster().isAbsent()) {
      report.add(
          member.source().get("minicluster"),
          "The member has no MiniCluster, " + NOTHING,
          "Add minicluster.spec with one container.");
    }
    Field image = member.cluster().get("containers").item(0).get("image");
    if (image.is("")) {
      report.add(image, "The first container's image is empty, " + NOTHING, "Name an image.");
    }
    Field branch = member.source().get("branch");
    if (!branch.text().isEmpty()
        && (!PLAIN_REF.matcher(branch.text()).matches() || branch.text().contains(".."))) {
      report.add(
          branch,
          "%s is no plain branch name, and the operator pastes it unquoted into a shell command."
              .formatted(branch.node()),
          "Use letters, digits and . _ / + - only.");
    }
  }
}
