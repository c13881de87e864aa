package io.podmuster.rules;

import io.podmuster.settings.Severity;

/** A rule that judges each pod template of a workload by itself. */
public abstract class TemplateRule extends Rule {
  /** How a message ends when the API server will turn the operator's pods away. */
  protected static final String REFUSED = ", so Kubernetes will refuse the pod.";

  protected TemplateRule(String id, Severity severity, String summary) {
    super(id, severity, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    for (Template template : Template.of(subject)) {
      check(template, report.doubtfulUnless(template.isConclusive()));
    }
  }

  protected abstract void check(Template template, Report report);
}
