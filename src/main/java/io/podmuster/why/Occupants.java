package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Overview;
import java.util.List;

/**
 * The pods that take room on the nodes.
 *
 * @param complete false if there may be others
 */
public record Occupants(List<Field> pods, boolean complete) {
  public static final Overview<Occupants> OVERVIEW =
      new Overview<>(Kinds.POD, Occupants.class, pods -> new Occupants(pods, true));
}
