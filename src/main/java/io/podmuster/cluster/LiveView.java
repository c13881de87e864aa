package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.json.Packed;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Lookup;
import io.podmuster.kube.Overview;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Reads from the API server on demand, and remembers each answer, so one instance is one consistent
 * look. What it may not read, or cannot reach, is unknown.
 */
public final class LiveView implements ClusterView {
  private record Key(Kind kind, String namespace, String name) {
    Key {
      namespace = kind.namespaced() ? namespace : "";
    }
  }

  private final Cluster cluster;
  private final Overview.Memo overviews = new Overview.Memo();
  private final Map<Key, Lookup> objects = new ConcurrentHashMap<>();
  private final Map<Key, Optional<List<Field>>> lists = new ConcurrentHashMap<>();
  private final Map<String, String> failures = new ConcurrentHashMap<>();

  public LiveView(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Why each resource could not be read, wholly or in part, by resource name. */
  public SortedMap<String, String> failures() {
    SortedMap<String, String> all = new TreeMap<>(failures);
    cluster
        .skipped()
        .forEach((problem, resource) -> all.merge(resource, problem, (a, b) -> a + "; " + b));
    return all;
  }

  @Override
  public Lookup get(Kind kind, String namespace, String name) {
    return objects.computeIfAbsent(new Key(kind, namespace, name), this::read);
  }

  private Lookup read(Key key) {
    try {
      if (cluster.version(key.kind()).isEmpty()) {
        return new Lookup.Unknown("the cluster does not serve " + key.kind().resource());
      }
      return cluster
          .get(key.kind(), key.namespace(), key.name())
          .<Lookup>map(Lookup.Found::new)
          .orElseGet(Lookup.Absent::new);
    } catch (ApiException e) {
      return new Lookup.Unknown(note(key.kind(), e));
    }
  }

  @Override
  public Optional<List<Field>> list(Kind kind, String namespace) {
    return lists.computeIfAbsent(
        new Key(kind, namespace, ""),
        key -> {
          try {
            return cluster
                .version(kind)
                .map(version -> packed(Selection.of(kind).in(key.namespace())));
          } catch (ApiException e) {
            note(kind, e);
            return Optional.empty();
          }
        });
  }

  @Override
  public <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return overviews.get(overview, () -> list(overview.kind(), ""));
  }

  /** A namespace may hold more than fits into memory as trees. */
  private List<Field> packed(Selection selection) {
    List<Field> listed = new ArrayList<>();
    cluster.forEach(selection, object -> listed.add(Packed.pack(object)));
    return listed;
  }

  @Override
  public Served serves(Kind kind) {
    try {
      return cluster.version(kind).isPresent() ? Served.YES : Served.NO;
    } catch (ApiException e) {
      note(kind, e);
      return Served.UNKNOWN;
    }
  }

  @Override
  public Optional<String> servedVersion(Kind kind) {
    return serves(kind) == Served.YES ? cluster.version(kind) : Optional.empty();
  }

  private String note(Kind kind, ApiException failure) {
    String why = String.valueOf(failure.getMessage());
    failures.putIfAbsent(kind.resource(), why);
    return why;
  }
}
