package io.podmuster.gate.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Kinds;
import io.podmuster.model.Context;
import io.podmuster.model.Level;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Finds the pods whose replacements go to another group than their own, because their kind has been
 * declared, changed or removed since they were made. That other group must not wait for them.
 */
public final class RegroupedPods {
  private final Function<Field, String> key;

  private RegroupedPods(Registry registry) {
    key =
        pod ->
            Level.of(pod)
                .filter(level -> level != Level.EXISTING && SiblingPods.isActive(pod))
                .flatMap(
                    level ->
                        registry
                            .membershipOfReplacement(pod)
                            .map(member -> member.groupName(level)))
                .filter(name -> !pod.label(Keys.GROUP).is(name))
                .orElse("");
  }

  /**
   * Gives such a pod's other group, and nothing for any other pod. It is the same function each
   * time, so that a view can keep an index.
   */
  public static Function<Field, String> keyOf(Registry registry) {
    return registry.derive(RegroupedPods.class, RegroupedPods::new).key;
  }

  /** How many of each pod set are active elsewhere. */
  static Map<String, Long> of(GroupKey group, Context context) {
    Registry registry = context.registry();
    return context
        .cluster()
        .listBy(Kinds.POD, group.namespace(), keyOf(registry), group.name())
        .stream()
        .flatMap(pod -> registry.membershipOfReplacement(pod).stream())
        .collect(Collectors.groupingBy(Membership::podSet, Collectors.counting()));
  }
}
