package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Overview;
import io.podmuster.kueue.PlainGroup;
import io.podmuster.model.Integration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What rules may know in the server, from memory alone. Of pods it holds only the members of
 * groups, trimmed: a list gives those with Podmuster's group label or Kueue's, and any other is
 * unknown.
 */
public final class CachedView implements ClusterView {

  /**
   * The JSON that one list may unpack, which takes some 20 ms. A namespace's owner can store any
   * number of objects, and a review must not have to read them all.
   */
  private static final long MOST_BYTES_LISTED = 1 << 20;

  private final Map<Kind, Informer> byKind = new HashMap<>();
  private final Map<Integration.ConsultedObject, Informer> singles = new HashMap<>();
  private final List<Informer> pods;
  private final Overviews overviews;

  /** Starts the informers that it needs. */
  public CachedView(Caches caches) {
    caches.registry().cached().stream()
        .filter(kind -> !kind.equals(Kinds.POD))
        .forEach(kind -> byKind.put(kind, caches.of(kind)));
    caches
        .registry()
        .all(Integration.ConsultedObject.class)
        .forEach(
            one ->
                singles.put(
                    one,
                    caches.of(Selection.of(one.kind()).in(one.namespace()).named(one.name()))));
    overviews = caches.overviews();
    Selection otherKueuePods =
        Selection.of(Kinds.POD).withLabels(KueueKeys.POD_GROUP_NAME + ",!" + Keys.GROUP);
    pods = List.of(caches.of(Caches.GROUP_PODS), caches.of(otherKueuePods));
    // Made now, since the first review that needs it could not wait for all pods to be read.
    pods.forEach(informer -> informer.indexByNamespace(PlainGroup.GROUP));
  }

  /** The informers behind this view, but for those that only feed an overview. */
  public List<Informer> informers() {
    return Stream.of(byKind.values(), singles.values(), pods).flatMap(Collection::stream).toList();
  }

  /** Tells of each kind whose overview has changed. */
  public Informer.Subscription subscribeToOverviews(Consumer<Kind> listener) {
    return overviews.subscribe(listener);
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return overviews.get(overview);
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    Informer informer =
        byKind.containsKey(kind)
            ? byKind.get(kind)
            : singles.get(new Integration.ConsultedObject(kind, namespace, name));
    if (informer != null) {
      return unpacked(informer.get(namespace, name));
    }
    Stream<Informer> partial = kind.equals(Kinds.POD) ? pods.stream() : Stream.empty();
    return partial
        .map(each -> each.get(namespace, name))
        .filter(Lookup.Found.class::isInstance)
        .findFirst()
        .map(CachedView::unpacked)
        .orElseGet(() -> new Lookup.Unknown("the server does not keep " + kind.resource()));
  }

  /** Rules tell nodes apart by identity. */
  private static Lookup unpacked(Lookup lookup) {
    return lookup instanceof Lookup.Found found
        ? new Lookup.Found(Packed.unpack(found.object()))
        : lookup;
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    List<Informer> sources =
        kind.equals(Kinds.POD) ? pods : Stream.ofNullable(byKind.get(kind)).toList();
    List<Field> objects = new ArrayList<>();
    for (Informer informer : sources) {
      Optional<Collection<Field>> listed = informer.list(namespace);
      if (listed.isEmpty() || !addAffordable(kind, listed.get(), objects)) {
        return Optional.empty();
      }
    }
    return sources.isEmpty() ? Optional.empty() : Optional.of(objects);
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    if (!kind.equals(Kinds.POD) || value.isEmpty()) {
      return ClusterView.super.listBy(kind, namespace, key, value);
    }
    List<Field> objects = new ArrayList<>();
    for (Informer informer : pods) {
      if (informer.isSynced()) {
        addAffordable(kind, informer.indexByNamespace(key).get(namespace + "/" + value), objects);
      }
    }
    return objects;
  }

  /** Says whether all were added. The administrator's own kinds have no limit. */
  private static boolean addAffordable(Kind kind, Collection<Field> source, List<Field> objects) {
    long bytes = 0;
    for (Field object : source) {
      bytes += Packed.textBytes(object);
      if (kind.namespaced() && bytes > MOST_BYTES_LISTED) {
        return false;
      }
      objects.add(object);
    }
    return true;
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
