package io.podmuster.rules.fit;

import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.rules.Rule;
import io.podmuster.settings.Severity;

/** A rule that holds a workload against the nodes. */
abstract class NodeRule extends Rule {
  NodeRule(String id, String summary) {
    super(id, Severity.WARN, summary);
  }

  /** Whatever else is not known is taken in the pods' favour. */
  @Override
  public final boolean needs(Kind kind) {
    return kind.equals(Kinds.NODE) || kind.equals(Kinds.RESOURCE_SLICE);
  }
}
