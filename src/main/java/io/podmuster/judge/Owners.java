package io.podmuster.judge;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.workload.Adapters;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tells a top workload from the objects that its controller makes. */
public final class Owners {
  /** Above any real chain of owners, which can also form a cycle. */
  private static final int DEEPEST = 8;

  private Owners() {}

  /** The object, then each controller above it that can be found. */
  static List<Field> lineage(Field object, String namespace, ClusterView cluster) {
    List<Field> lineage = new ArrayList<>();
    Optional<Field> next = Optional.of(object);
    while (next.isPresent() && lineage.size() < DEEPEST) {
      lineage.add(next.get());
      next = find(Meta.controller(next.get()), namespace, cluster);
    }
    return lineage;
  }

  /** The object that an owner reference means, by UID, if it can be read. */
  public static Optional<Field> find(Field reference, String namespace, ClusterView cluster) {
    return Kinds.of(reference)
        .flatMap(kind -> cluster.get(kind, namespace, reference.get("name").text()).found())
        .filter(found -> reference.get("uid").is(Meta.uid(found)));
  }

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
