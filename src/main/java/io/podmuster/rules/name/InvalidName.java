package io.podmuster.rules.name;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.model.Workload;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.regex.Pattern;

public final class InvalidName extends Rule {
  private static final Pattern INSIDE_A_LABEL = Pattern.compile("[a-z0-9-]*");
  private static final Pattern STARTS_A_SERVICE = Pattern.compile("[a-z][a-z0-9-]*");
  public static final String SERVICE_FORM =
      "Use lower-case letters, digits and dashes, and start with a letter.";

  InvalidName() {
    super(
        "name.invalid",
        Severity.DENY,
        "The name of the object, or of a job, role or worker group, has characters that the Services, hosts or labels made from it cannot have.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    if (workload.speaksForObject()) {
      checkOwnName(workload, report);
    }
  }

  private static void checkOwnName(Workload workload, Report report) {
    Field metadata = workload.object().get("metadata");
    boolean generated = metadata.get("name").text().isEmpty();
    Field name = metadata.get(generated ? "generateName" : "name");
    String text = name.text();
    if (text.isEmpty()) {
      return;
    }
    if (!Names.isDnsSubdomain(
        generated ? text.substring(0, Math.min(text.length(), 58)) + "x" : text)) {
      report.add(
          name,
          "\"" + text + "\" is no valid name, so Kubernetes will refuse the object.",
          Values.DNS_SUBDOMAIN);
    } else if (workload.nameUse() == Workload.NameUse.SERVICES
        && !STARTS_A_SERVICE.matcher(text).matches()) {
      report.add(
          name,
          "Services and hosts are named after \"%s\" and cannot have a dot or start with a digit, so the %s will never run."
              .formatted(text, workload.kind()),
          SERVICE_FORM);
    } else if (workload.nameUse() == Workload.NameUse.HOSTS && text.contains(".")) {
      report.add(
          name,
          "Hosts are named after \"%s\" and cannot have a dot, so Kubernetes will refuse the %s."
              .formatted(text, workload.kind()),
          "Use dashes in place of the dots.");
    }
  }

  /** For a name that becomes a part of a child's. */
  public static void checkPart(Field name, String what, String child, Report report) {
    if (Values.breaks(name, INSIDE_A_LABEL.asMatchPredicate())) {
      report.add(
          name,
          "The %s name \"%s\" becomes part of a %s's name, which will be refused."
              .formatted(what, name.text(), child),
          "Use lower-case letters, digits and dashes.");
    }
  }
}
