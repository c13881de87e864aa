package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.offload.plan.GroupKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Which versions of some objects each group had in one list. */
final class Versions {
  private final Map<GroupKey, Set<String>> byGroup = new HashMap<>();

  void add(GroupKey group, Field object) {
    byGroup.computeIfAbsent(group, unused -> new HashSet<>()).add(Meta.resourceVersion(object));
  }

  /** The groups that have gained, lost or changed an object. */
  Stream<GroupKey> changedSince(Versions earlier) {
    return Stream.concat(byGroup.keySet().stream(), earlier.byGroup.keySet().stream())
        .filter(group -> !Objects.equals(byGroup.get(group), earlier.byGroup.get(group)));
  }
}
