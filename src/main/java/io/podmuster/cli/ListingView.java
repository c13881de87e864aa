package io.podmuster.cli;

import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.ForwardingView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Answers every question about a kind from one list of it, so that the calls do not grow with the
 * workloads.
 */
final class ListingView extends ForwardingView {
  private final String scope;
  private final Overview.Memo overviews = new Overview.Memo();
  private final Map<Kind, Optional<Map<String, Map<String, Field>>>> listed = new HashMap<>();

  /** The scope is a namespace, or empty for all. */
  ListingView(ClusterView behind, String scope) {
    super(behind);
    this.scope = scope;
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    // ConfigMaps are many and large, and a user may get their own Namespace without listing all.
    boolean single =
        kind.equals(Kinds.CONFIG_MAP) || (kind.equals(Kinds.NAMESPACE) && !scope.isEmpty());
    return (single ? Optional.<Map<String, Field>>empty() : inNamespace(kind, namespace))
        .map(
            objects ->
                objects.containsKey(name)
                    ? new Lookup.Found(Packed.unpack(objects.get(name)))
                    : (Lookup) new Lookup.Absent())
        .orElseGet(() -> behind.get(kind, namespace, name));
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return !kind.namespaced() || !scope.isEmpty() || namespace.isEmpty()
        ? behind.list(kind, namespace)
        : inNamespace(kind, namespace).map(objects -> List.copyOf(objects.values()));
  }

  @Override
  public List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return Lists.filter(
        list(kind, namespace).orElse(List.of()), object -> key.apply(object).equals(value));
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return scope.isEmpty()
        ? overviews.get(overview, () -> behind.list(overview.kind(), ""))
        : behind.overview(overview);
  }

  /** By name; empty if the list failed, or does not reach that namespace. */
  private Optional<Map<String, Field>> inNamespace(Kind kind, String namespace) {
    if (kind.namespaced() && !scope.isEmpty() && !scope.equals(namespace)) {
      return Optional.empty();
    }
    return listed
        .computeIfAbsent(kind, unused -> behind.list(kind, scope).map(ListingView::index))
        .map(all -> all.getOrDefault(kind.namespaced() ? namespace : "", Map.of()));
  }

  private static Map<String, Map<String, Field>> index(List<Field> objects) {
    Map<String, Map<String, Field>> byNamespace = new HashMap<>();
    objects.forEach(
        object ->
            byNamespace
                .computeIfAbsent(Meta.namespace(object), unused -> new LinkedHashMap<>())
                .put(Meta.name(object), object));
    return byNamespace;
  }
}
