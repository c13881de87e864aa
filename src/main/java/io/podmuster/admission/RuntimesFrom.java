package io.podmuster.admission;

import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.workload.trainer.TrainingRuntime;

/** Takes training runtimes, and their snapshots, from one view and everything else from another. */
final class RuntimesFrom extends ForwardingView {
  private final ClusterView runtimes;

  RuntimesFrom(ClusterView runtimes, ClusterView rest) {
    super(rest);
    this.runtimes = runtimes;
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    return (TrainingRuntime.isRuntime(kind) || kind.equals(Kinds.CONFIG_MAP) ? runtimes : behind)
        .get(kind, namespace, name);
  }
}
