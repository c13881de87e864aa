package io.podmuster.rules.queue;

import io.podmuster.rules.Effect;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

/**
 * A rule about a workload that waits, or will wait, in a Kueue queue. Queues change, so it warns.
 */
public abstract class KueueRule extends Rule {
  protected KueueRule(String id, String summary) {
    super(id, Severity.WARN, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    Queued.of(subject).ifPresent(queued -> checkKueue(subject, queued, report));
  }

  protected abstract void checkKueue(Subject subject, Queued queued, Report report);

  @Override
  public Effect effect() {
    return Effect.NEVER_ADMITTED;
  }
}
