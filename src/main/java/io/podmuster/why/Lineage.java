package io.podmuster.why;

import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.model.Context;
import io.podmuster.model.OwnerChain;
import io.podmuster.model.PodMarks;
import io.podmuster.model.Registry;
import io.podmuster.model.Trait;
import java.util.List;

/** Finds the workload that speaks for a pod or a child. */
public final class Lineage {
  private Lineage() {}

  /**
   * The highest workload above an object, or the object itself. Each run of a recurring workload
   * speaks for itself. A pod's labels lead there even where the objects in between cannot be read.
   */
  public static Field topOf(Field object, Context context) {
    Registry registry = context.registry();
    String namespace = Meta.namespace(object);
    Field start =
        !Kinds.POD.describes(object)
            ? object
            : registry
                .membership(object)
                .filter(member -> !member.isBare())
                .flatMap(
                    member ->
                        context.cluster().get(member.shape(), namespace, member.workload()).found())
                .or(
                    () ->
                        PodMarks.on(object, registry).stream()
                            .flatMap(
                                marks ->
                                    context
                                        .cluster()
                                        .get(
                                            marks.kind(), namespace, marks.workload().apply(object))
                                        .found()
                                        .stream())
                            .findFirst())
                .orElse(object);
    List<Field> owners =
        OwnerChain.above(
            start,
            namespace,
            context,
            kind -> registry.isJudged(kind) && !registry.definitionOf(kind).has(Trait.RECURRING));
    return owners.get(owners.size() - 1);
  }
}
