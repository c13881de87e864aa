package io.podmuster.gate;

import io.podmuster.gate.plan.GroupKey;
import io.podmuster.kube.Kind;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which groups' last decisions read an owner, and so are due again when it changes. */
final class Dependants {
  record Owner(Kind kind, String namespace, String name) {}

  /** Most owners have one group, which is kept in an immutable set at a fraction of the size. */
  private final Map<Owner, Set<GroupKey>> byOwner = new ConcurrentHashMap<>();

  void add(Owner owner, GroupKey key) {
    byOwner.merge(owner, Set.of(key), (known, unused) -> with(known, key));
  }

  private static Set<GroupKey> with(Set<GroupKey> known, GroupKey key) {
    if (known.contains(key)) {
      return known;
    }
    Set<GroupKey> keys = known;
    if (known.size() == 1) {
      keys = ConcurrentHashMap.newKeySet(2);
      keys.addAll(known);
    }
    keys.add(key);
    return keys;
  }

  void remove(Owner owner, GroupKey key) {
    byOwner.computeIfPresent(
        owner,
        (unused, keys) -> {
          if (keys.size() == 1) {
            return keys.contains(key) ? null : keys;
          }
          keys.remove(key);
          return keys;
        });
  }

  Set<GroupKey> of(Owner owner) {
    return byOwner.getOrDefault(owner, Set.of());
  }
}
