package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Overview;
import io.podmuster.model.Registry;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A view of a fixed set of objects. A kind is known once the set holds at least one object of it.
 */
public final class ObjectsView implements ClusterView {
  private final Map<Kind, Map<String, Map<String, Field>>> byKind = new HashMap<>();
  private final ClusterView behind;
  private final Overview.Memo overviews = new Overview.Memo();

  /**
   * @param defaultNamespace for objects that state none
   * @param behind answers for what the set lacks: a live cluster, or {@link ClusterView#BLIND}
   */
  public ObjectsView(
      Registry registry, List<Field> objects, String defaultNamespace, ClusterView behind) {
    this.behind = behind;
    for (Field object : objects) {
      String namespace = object.get("metadata", "namespace").textOr(defaultNamespace);
      registry
          .kindOf(object)
          .ifPresent(
              kind ->
                  byKind
                      .computeIfAbsent(kind, unused -> new HashMap<>())
                      .computeIfAbsent(scope(kind, namespace), unused -> new LinkedHashMap<>())
                      .put(Meta.name(object), object));
    }
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    Field object = inNamespace(kind, namespace).get(name);
    if (object != null) {
      return new Lookup.Found(object);
    }
    return isOnlySource(kind) ? new Lookup.Absent() : behind.get(kind, namespace, name);
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    Map<String, Field> own = inNamespace(kind, namespace);
    if (isOnlySource(kind)) {
      return Optional.of(List.copyOf(own.values()));
    }
    return behind
        .list(kind, namespace)
        .map(
            live ->
                Stream.concat(
                        live.stream().filter(object -> !own.containsKey(Meta.name(object))),
                        own.values().stream())
                    .toList());
  }

  @Override
  public Served serves(Kind kind) {
    return behind.serves(kind);
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return behind.servedVersion(kind);
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    Kind kind = overview.kind();
    if (!isOnlySource(kind) && (kind.namespaced() || !byKind.containsKey(kind))) {
      return behind.overview(overview);
    }
    return overviews.get(
        overview,
        () ->
            kind.namespaced()
                ? Optional.of(
                    byKind.getOrDefault(kind, Map.of()).values().stream()
                        .flatMap(named -> named.values().stream())
                        .toList())
                : list(kind, ""));
  }

  private boolean isOnlySource(Kind kind) {
    return byKind.containsKey(kind) && behind.serves(kind) != Served.YES;
  }

  private Map<String, Field> inNamespace(Kind kind, String namespace) {
    return byKind.getOrDefault(kind, Map.of()).getOrDefault(scope(kind, namespace), Map.of());
  }

  private static String scope(Kind kind, String namespace) {
    return kind.namespaced() ? namespace : "";
  }
}
