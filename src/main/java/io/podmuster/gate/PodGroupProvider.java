package io.podmuster.gate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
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

  /** The part of a new group's spec that is set once. */
  default ObjectNode fixedSpec(Plan plan, ClusterView cluster) {
    return Json.object();
  }

  /** The values behind {@link #fixedSpec} that the workload asked for; empty if there are none. */
  default String madeWith(Plan plan, ClusterView cluster) {
    return "";
  }

  /** The minimum, counted as this API's scheduler counts. */
  long minimum(Plan plan, Census census);

  /**
   * What follows the workload.
   *
   * @param group absent for a new one
   */
  GroupValues values(Plan plan, Census census, Field group, long minimum);

  default boolean canResize() {
    return true;
  }

  /** Whether {@link #fixedSpec} may still change while no member has a node. */
  default boolean canMove() {
    return false;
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
