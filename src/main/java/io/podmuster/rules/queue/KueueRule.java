package io.podmuster.rules.queue;

import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

/**
 * A rule about a workload that waits, or will wait, in a Kueue queue. Queues change, so it warns.
 */
abstract class KueueRule extends Rule {
  KueueRule(String id, String summary) {
    super(id, Severity.WARN, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    Queued.of(subject).ifPresent(queued -> checkKueue(subject, queued, report));
    checkVolcano(subject, report);
  }

  abstract void checkKueue(Subject subject, Queued queued, Report report);

  /** For the faults that a Volcano queue can have too. */
  void checkVolcano(Subject subject, Report report) {}
}
