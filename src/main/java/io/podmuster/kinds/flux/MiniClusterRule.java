package io.podmuster.kinds.flux;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

/** A rule about a MiniCluster, on its own or as the member of an Ensemble. */
abstract class MiniClusterRule extends Rule {
  /** What the Flux operator does with a spec that it rejects. */
  static final String STALLS =
      "The Flux operator will stop reconciling the MiniCluster, with no Event or status to say so.";

  MiniClusterRule(String id, String summary) {
    super(id, Severity.DENY, summary);
  }

  @Override
  public final void check(Subject subject, Report report) {
    if (subject.workload().hasShape(Flux.MINI_CLUSTER) && subject.workload().spec().isPresent()) {
      check(subject.workload().body(), subject.workload().spec(), report);
    }
  }

  abstract void check(Field cluster, Field spec, Report report);
}
