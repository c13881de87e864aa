package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.settings.Provider;
import java.util.List;

/** Writes the PodGroups of one gang API. {@link GroupLink} says how pods name them. */
interface PodGroupProvider {
  static PodGroupProvider of(Provider provider, String version) {
    return switch (provider) {
      case KUBERNETES -> new NativeProvider(version);
      case VOLCANO -> new VolcanoProvider();
      case COSCHEDULING -> new CoschedulingProvider();
    };
  }

  /** The spec of a new group. */
  ObjectNode spec(Plan plan, ClusterView cluster);

  /** A merge patch for the spec; empty if the group has the size already. */
  ObjectNode resize(Size stored, Size wanted);

  /** The values that are set once, when the group is made; empty if there are none. */
  String madeWith(Plan plan);

  default boolean canResize() {
    return true;
  }

  /** What must be done before a group can be made; empty once it can. */
  default List<Action> prepare(Plan plan, ClusterView cluster) {
    return List.of();
  }

  /** What must follow the release of the last held members, of which this pod is one. */
  default List<Action> afterRelease(Field group, Roster roster, Field pod) {
    return List.of();
  }

  /** Keeps what {@link #prepare} made in step with the workload. */
  default List<Action> maintain(Plan plan, ClusterView cluster) {
    return List.of();
  }
}
