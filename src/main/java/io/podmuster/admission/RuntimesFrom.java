package io.podmuster.admission;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import java.util.List;
import java.util.Optional;

/** Takes training runtimes, and their snapshots, from one view and everything else from another. */
record RuntimesFrom(ClusterView runtimes, ClusterView rest) implements ClusterView {
  static boolean isRuntime(Kind kind) {
    return kind.equals(Kinds.TRAINING_RUNTIME) || kind.equals(Kinds.CLUSTER_TRAINING_RUNTIME);
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    return (isRuntime(kind) || kind.equals(Kinds.CONFIG_MAP) ? runtimes : rest)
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
