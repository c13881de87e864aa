package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.workload.Adapters;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What rules may know in the server, from memory alone. Of pods it holds only the members of
 * groups, trimmed: a list gives those with Podmuster's group label or Kueue's, and any other is
 * unknown.
 */
public final class CachedView implements ClusterView {
  /** What rules look up, beside the judged kinds themselves. */
  private static final List<Kind> CONSULTED =
      List.of(
          Kinds.NAMESPACE,
          Kinds.LIMIT_RANGE,
          Kinds.RUNTIME_CLASS,
          Kinds.PRIORITY_CLASS,
          Kinds.TRAINING_RUNTIME,
          Kinds.CLUSTER_TRAINING_RUNTIME,
          Kinds.RESOURCE_CLAIM,
          Kinds.RESOURCE_CLAIM_TEMPLATE,
          Kinds.DEVICE_CLASS,
          Kinds.VOLCANO_QUEUE,
          Kinds.KOORDINATOR_POD_GROUP,
          Kinds.LOCAL_QUEUE,
          Kinds.CLUSTER_QUEUE,
          Kinds.COHORT,
          Kinds.RESOURCE_FLAVOR,
          Kinds.ADMISSION_CHECK,
          Kinds.TOPOLOGY,
          Kinds.WORKLOAD_PRIORITY_CLASS);

  private final Map<Kind, Informer> byKind = new HashMap<>();
  private final List<Informer> pods;

  /** Starts the informers that it needs. */
  public CachedView(Caches caches) {
    Stream.concat(CONSULTED.stream(), Adapters.kinds().stream())
        .filter(kind -> !kind.equals(Kinds.POD))
        .forEach(kind -> byKind.put(kind, caches.of(kind)));
    Selection otherKueuePods =
        Selection.of(Kinds.POD).withLabels(KueueKeys.POD_GROUP_NAME + ",!" + Keys.GROUP);
    pods = List.of(caches.of(Caches.GROUP_PODS), caches.of(otherKueuePods));
  }

  /** The informers behind this view. */
  public List<Informer> informers() {
    return Stream.concat(byKind.values().stream(), pods.stream()).toList();
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    Informer informer = byKind.get(kind);
    if (informer != null) {
      return informer.get(namespace, name);
    }
    Stream<Informer> partial = kind.equals(Kinds.POD) ? pods.stream() : Stream.empty();
    return partial
        .map(each -> each.get(namespace, name))
        .filter(Lookup.Found.class::isInstance)
        .findFirst()
        .orElseGet(() -> new Lookup.Unknown("the server does not keep " + kind.resource()));
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    if (kind.equals(Kinds.POD)) {
      return fromPods(informer -> informer.list(namespace));
    }
    Informer informer = byKind.get(kind);
    return informer != null && informer.isSynced()
        ? Optional.of(informer.list(namespace))
        : Optional.empty();
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    if (!kind.equals(Kinds.POD) || value.isEmpty()) {
      return ClusterView.super.listBy(kind, namespace, key, value);
    }
    return fromPods(
            informer ->
                informer.index(key, key).get(value).stream()
                    .filter(pod -> Meta.namespace(pod).equals(namespace))
                    .toList())
        .orElse(List.of());
  }

  private Optional<List<Field>> fromPods(Function<Informer, List<Field>> read) {
    return pods.stream().allMatch(Informer::isSynced)
        ? Optional.of(pods.stream().map(read).flatMap(List::stream).toList())
        : Optional.empty();
  }

  @Override
  public Served serves(Kind kind) {
    Informer informer = byKind.get(kind);
    return informer == null ? Served.UNKNOWN : informer.served();
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return Optional.ofNullable(byKind.get(kind)).flatMap(Informer::version);
  }
}
