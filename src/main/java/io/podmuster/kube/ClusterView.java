package io.podmuster.kube;

import io.podmuster.json.Extent;
import io.podmuster.json.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The other objects that a rule may consult: caches in the server, the input files or live reads in
 * a command. Objects must not be changed. The namespace is ignored for a cluster-scoped kind.
 */
public interface ClusterView {
  /** Knows nothing, so every verdict rests on the object alone. */
  ClusterView BLIND =
      new ClusterView() {
        @Override
        public Lookup get(Kind kind, String namespace, String name) {
          return new Lookup.Unknown("there is no cluster to ask");
        }

        @Override
        public Optional<List<Field>> list(Kind kind, String namespace) {
          return Optional.empty();
        }
      };

  /** Some 500 pods, which take a fraction of the time that a review may cost. */
  int MOST_DERIVED_BYTES = 1 << 20;

  enum Served {
    YES,
    NO,
    UNKNOWN
  }

  Lookup get(Kind kind, String namespace, String name);

  /** Every object of a kind in a namespace; empty if that cannot be known. */
  Optional<List<Field>> list(Kind kind, String namespace);

  /**
   * The known objects of a kind in a namespace whose key has this value. A view may keep an index
   * for each key function, so pass a constant one.
   */
  default List<Field> listBy(
      Kind kind, String namespace, Function<Field, String> key, String value) {
    return list(kind, namespace).orElse(List.of()).stream()
        .filter(object -> key.apply(object).equals(value))
        .toList();
  }

  /**
   * An analysis of what {@link #listBy} returned. A view that never changes may keep it, one for
   * each type. Any other repeats it for each review, and so analyses only the first objects, as if
   * it had not seen the rest yet.
   */
  default <T> T derive(List<Field> objects, Class<T> type, Function<List<Field>, T> analysis) {
    int count = 0;
    for (long bytes = 0; count < objects.size() && bytes < MOST_DERIVED_BYTES; count++) {
      bytes += Extent.of(objects.get(count).node()).bytes();
    }
    return analysis.apply(objects.subList(0, count));
  }

  /** Empty if the objects cannot be known. */
  default <T> Optional<Overview.Seen<T>> overview(Overview<T> overview) {
    return Optional.empty();
  }

  /** Present only where a call to the API server for each template is affordable. */
  default Optional<DryRun> dryRun() {
    return Optional.empty();
  }

  /**
   * Whether the cluster serves the kind at all. Objects of a kind that it does not serve are
   * unknown.
   */
  default Served serves(Kind kind) {
    return Served.UNKNOWN;
  }

  /** The version in which the cluster serves the kind, if that is known. */
  default Optional<String> servedVersion(Kind kind) {
    return Optional.empty();
  }
}
