package io.podmuster.judge;

import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.model.Level;
import io.podmuster.model.Workload;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class DefaultGangSkipped extends Rule {
  DefaultGangSkipped() {
    super(
        "gang.default-skipped",
        Severity.WARN,
        "The namespace makes workloads gangs by default, but this one would be refused or held as a gang. It is admitted as written, so its pods start one by one.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload workload = subject.workload();
    DefaultGang.wantedFor(workload, subject.context())
        .flatMap(level -> DefaultGang.obstacle(workload, level, subject.context()))
        .ifPresent(
            obstacle ->
                report.addDoubtful(
                    workload.members().get(0).template().label(Keys.GANG),
                    "The workload does not become a gang, as namespace %s asks, and its pods start one by one. As a gang: %s"
                        .formatted(workload.namespace(), obstacle),
                    "Mend that and create it again, or set %s to %s on a template."
                        .formatted(Keys.GANG, Level.NONE)));
  }

  @Override
  public boolean needs(Kind kind) {
    return false;
  }

  @Override
  public Effect effect() {
    return Effect.NONE;
  }
}
