package io.podmuster.admission;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.workload.trainer.TrainingRuntime;
import java.util.List;
import java.util.Optional;

/** Takes training runtimes, and their snapshots, from one view and everything else from another. */
record RuntimesFrom(ClusterView runtimes, ClusterView rest) implements ClusterView {
  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    return (TrainingRuntime.isRuntime(kind) || kind.equals(Kinds.CONFIG_MAP) ? runtimes : rest)
        .get(kind, namespace, name);
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return rest.list(kind, namespace);
  }

  @Override
  public Served serves(Kind kind) {
    return rest.serves(kind);
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return rest.servedVersion(kind);
  }
}
