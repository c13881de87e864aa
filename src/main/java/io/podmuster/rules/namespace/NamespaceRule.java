package io.podmuster.rules.namespace;

import io.podmuster.kube.Kind;
import io.podmuster.rules.Effect;
import io.podmuster.rules.Rule;
import io.podmuster.settings.Severity;
import java.util.regex.Pattern;

/** A rule that holds a workload's pods against objects of one kind. Those change, so it warns. */
abstract class NamespaceRule extends Rule {
  static final String REFUSED = ", so Kubernetes will refuse the pod.";

  /** The reasons of the Events by which controllers report a pod that they could not create. */
  private static final Pattern REFUSAL = Pattern.compile("Failed(To)?Create\\w*|\\w+JobFailed");

  private final Kind consulted;

  NamespaceRule(String id, Kind consulted, String summary) {
    super(id, Severity.WARN, summary);
    this.consulted = consulted;
  }

  /** Whatever else is not known is taken in the pods' favour. */
  @Override
  public final boolean needs(Kind kind) {
    return kind.equals(consulted);
  }

  @Override
  public Effect effect() {
    return Effect.STOPS_UNPLACED_PODS;
  }

  @Override
  public boolean isConfirmedBy(String eventReason) {
    return REFUSAL.matcher(eventReason).matches();
  }
}
