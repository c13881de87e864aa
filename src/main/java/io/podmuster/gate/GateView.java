package io.podmuster.gate;

import io.podmuster.cluster.ApiException;
import io.podmuster.cluster.Caches;
import io.podmuster.cluster.Cluster;
import io.podmuster.cluster.Informer;
import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ClusterView.Served;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Names;
import io.podmuster.kube.Overview;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** The caches as one decision sees them: each object is read once, and each owner read is noted. */
final class GateView implements ClusterView {
  private final Cluster cluster;
  private final Caches caches;
  private final Consumer<Dependants.Owner> beforeRead;
  private final Map<Dependants.Owner, Lookup> seen = new HashMap<>();
  private final Set<Dependants.Owner> owners = new HashSet<>();

  /**
   * @param beforeRead called ahead of the read, so that a change right after it is not missed
   */
  GateView(Cluster cluster, Caches caches, Consumer<Dependants.Owner> beforeRead) {
    this.cluster = cluster;
    this.caches = caches;
    this.beforeRead = beforeRead;
  }

  Set<Dependants.Owner> owners() {
    return Set.copyOf(owners);
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    // An owner reference may hold a name of any length, which is not worth remembering.
    if (name.length() > Names.MAX_SUBDOMAIN) {
      return new Lookup.Absent();
    }
    return seen.computeIfAbsent(new Dependants.Owner(kind, namespace, name), this::read);
  }

  private Lookup read(Dependants.Owner object) {
    Kind kind = object.kind();
    if (kind.equals(Kinds.POD)
        || caches
            .registry()
            .derive(DecisionInputs.class, DecisionInputs::of)
            .kinds()
            .contains(kind)) {
      owners.add(object);
      beforeRead.accept(object);
    }
    Informer informer = informer(kind);
    Lookup cached = informer.get(object.namespace(), object.name());
    // An LWS leader that is in no gang is not cached, yet it owns the StatefulSet of its workers.
    boolean isLeftOut = kind.equals(Kinds.POD) && cached.isAbsent();
    return isLeftOut || (informer.isSynced() && informer.hasDropped(object.namespace()))
        ? readLive(object)
        : cached;
  }

  private Lookup readLive(Dependants.Owner object) {
    try {
      return cluster
          .get(object.kind(), object.namespace(), object.name())
          .<Lookup>map(found -> new Lookup.Found(Packed.pack(found)))
          .orElseGet(Lookup.Absent::new);
    } catch (ApiException e) {
      if (e.isTooLarge()) {
        return new Lookup.Unknown(String.valueOf(e.getMessage()));
      }
      throw e;
    }
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    // A tenant's kinds could make one decision cost any amount.
    return kind.namespaced() ? Optional.empty() : informer(kind).list("").map(List::copyOf);
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return List.copyOf(informer(kind).indexByNamespace(key).get(namespace + "/" + value));
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return caches.overview(overview);
  }

  @Override
  public Served serves(Kind kind) {
    return informer(kind).served();
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return informer(kind).version();
  }

  private Informer informer(Kind kind) {
    return kind.equals(Kinds.POD) ? caches.of(Caches.GROUP_PODS) : caches.of(kind);
  }
}
