package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.workload.Adapters;

/** Tells a top workload from the objects that its controller makes. */
public final class Owners {
  private Owners() {}

  /**
   * Whether the object claims a controller that was judged in its place. Anyone can make that
   * claim.
   */
  public static boolean isChildOfJudged(Field object) {
    Field owner = Meta.controller(object);
    if (owner.isAbsent()) {
      return false;
    }
    boolean ofDeployment =
        Kinds.REPLICA_SET.describes(owner) && object.label("pod-template-hash").isPresent();
    return ofDeployment || Kinds.of(owner).filter(Adapters::supports).isPresent();
  }
}
