package io.podmuster.rules.dra;

import io.podmuster.json.Field;
import io.podmuster.model.claims.PodClaim;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.settings.Severity;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** A warning about the well-formed claims of a template that pods will be made from. */
abstract class ClaimRule extends TemplateRule {
  /** Keeps each lookup to one, whichever rules ask. */
  private static final class Resolved {
    final IdentityHashMap<Template, Map<String, PodClaim>> claims = new IdentityHashMap<>(2);
  }

  ClaimRule(String id, String summary) {
    super(id, Severity.WARN, summary);
  }

  @Override
  protected final void check(Template template, Report report) {
    if (template.spec().get("resourceClaims").isAbsent() || template.isNeverUsed()) {
      return;
    }
    Subject subject = template.subject();
    Map<String, PodClaim> claims =
        subject
            .derive(Resolved.class, unused -> new Resolved())
            .claims
            .computeIfAbsent(
                template, each -> PodClaim.of(each.workload(), each.pod(), subject.cluster()));
    check(template, claims, report);
  }

  abstract void check(Template template, Map<String, PodClaim> claims, Report report);

  static List<Field> uses(Field container) {
    return container.get("resources", "claims").items();
  }
}
