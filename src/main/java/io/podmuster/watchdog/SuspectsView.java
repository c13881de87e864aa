package io.podmuster.watchdog;

import io.podmuster.cluster.Informer;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Overview;
import io.podmuster.why.Occupants;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The caches as one report sees them: of a namespace's pods, only those of workloads that may be
 * stuck.
 */
final class SuspectsView extends ForwardingView {
  private final Map<Kind, Informer> informers;
  private final List<Field> pods;
  private final NodeUse nodeUse;

  SuspectsView(
      ClusterView caches, Map<Kind, Informer> informers, List<Field> pods, NodeUse nodeUse) {
    super(caches);
    this.informers = informers;
    this.pods = pods;
    this.nodeUse = nodeUse;
  }

  /** A list is not cut off as it is for a review, since a report makes each only once. */
  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    if (kind.equals(Kinds.POD)) {
      return Optional.of(pods);
    }
    Informer informer = informers.get(kind);
    return informer == null
        ? behind.list(kind, namespace)
        : informer.list(namespace).map(List::copyOf);
  }

  /** The rules ask this, about pods of any workload. */
  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return behind.listBy(kind, namespace, key, value);
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return overview.equals(Occupants.OVERVIEW)
        ? Optional.of(new Overview.Seen<>(overview.type().cast(nodeUse.occupants()), true))
        : behind.overview(overview);
  }
}
