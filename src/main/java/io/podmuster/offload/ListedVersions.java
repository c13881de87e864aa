package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.offload.plan.OffloadGroupKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Which versions of some objects each group had in one list. */
final class ListedVersions {
  private final Map<OffloadGroupKey, Set<String>> byGroup = new HashMap<>();

  void add(OffloadGroupKey group, Field object) {
    byGroup.computeIfAbsent(group, unused -> new HashSet<>()).add(Meta.resourceVersion(object));
  }

  /** The groups that have gained, lost or changed an object. */
  Stream<OffloadGroupKey> changedSince(ListedVersions earlier) {
    return Stream.concat(byGroup.keySet().stream(), earlier.byGroup.keySet().stream())
        .filter(group -> !Objects.equals(byGroup.get(group), earlier.byGroup.get(group)));
  }
}
