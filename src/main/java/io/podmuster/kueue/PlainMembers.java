package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.KueueKeys;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Pods;
import io.podmuster.kube.Resources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The live members of a group of plain pods, sorted by all that a rule compares. Judging one of
 * them then takes a step for each sort, and not for each member.
 */
final class PlainMembers {
  private static final String ROLE_HASH = KueueKeys.PREFIX + "role-hash";
  private static final List<String> SHAPE =
      List.of(
          "nodeSelector",
          "affinity",
          "tolerations",
          "runtimeClassName",
          "topologySpreadConstraints",
          "resourceClaims",
          "resources");

  /** Members of one role, group size and queue. */
  record Sort(Object role, Field first, int count) {}

  private record Traits(Object role, String size, String queue) {}

  private final Map<Traits, List<Field>> byTraits = new LinkedHashMap<>();
  private final Map<String, Traits> byName = new HashMap<>();

  PlainMembers(List<Field> pods) {
    Field previous = Field.ABSENT;
    Object role = "";
    for (Field pod : pods) {
      if (Meta.isTerminating(pod) || pod.get("status", "phase").is("Failed")) {
        continue;
      }
      // Members mostly come in runs of equal ones, and comparing is cheaper than finding a role.
      if (previous.isAbsent() || !areAlike(previous, pod)) {
        role = roleOf(pod);
      }
      previous = pod;
      Traits traits =
          new Traits(
              role,
              pod.annotation(KueueKeys.POD_GROUP_TOTAL_COUNT).text(),
              pod.label(KueueKeys.QUEUE_NAME).text());
      byTraits.computeIfAbsent(traits, unused -> new ArrayList<>()).add(pod);
      byName.put(Meta.name(pod), traits);
    }
  }

  /** All but the member of this name, if there is one. */
  List<Sort> besides(String name) {
    List<Sort> sorts = new ArrayList<>();
    byTraits.forEach(
        (traits, members) -> {
          int count = members.size() - (traits.equals(byName.get(name)) ? 1 : 0);
          if (count > 0) {
            Field first = members.get(Meta.name(members.get(0)).equals(name) ? 1 : 0);
            sorts.add(new Sort(traits.role(), first, count));
          }
        });
    return sorts;
  }

  /** Equal for the pods that Kueue puts into one pod set. */
  static Object roleOf(Field member) {
    String hash = member.annotation(ROLE_HASH).text();
    if (!hash.isEmpty()) {
      return hash;
    }
    List<Object> shape = new ArrayList<>();
    SHAPE.forEach(key -> shape.add(member.get("spec", key).node()));
    for (Field container : Pods.containers(member)) {
      shape.add(Resources.requestedBy(container.get("resources")));
      shape.add(container.get("ports").node());
    }
    return shape;
  }

  private static boolean areAlike(Field one, Field other) {
    return one.annotation(ROLE_HASH).text().equals(other.annotation(ROLE_HASH).text())
        && one.get("spec").node().equals(other.get("spec").node());
  }
}
