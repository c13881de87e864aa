package io.podmuster.kube;

import io.podmuster.json.Field;
import java.util.List;
import java.util.Optional;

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

  enum Served {
    YES,
    NO,
    UNKNOWN
  }

  Lookup get(Kind kind, String namespace, String name);

  /** Every object of a kind in a namespace; empty if that cannot be known. */
  Optional<List<Field>> list(Kind kind, String namespace);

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
