package io.podmuster.admission;

import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.model.RuntimeUse;

/** Takes runtimes, and their snapshots, from one view and everything else from another. */
final class RuntimesFrom extends ForwardingView {
  private final RuntimeUse use;
  private final ClusterView runtimes;

  RuntimesFrom(RuntimeUse use, ClusterView runtimes, ClusterView rest) {
    super(rest);
    this.use = use;
    this.runtimes = runtimes;
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    return (use.readFrom().contains(kind) ? runtimes : behind).get(kind, namespace, name);
  }
}
