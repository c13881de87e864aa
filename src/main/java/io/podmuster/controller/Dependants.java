package io.podmuster.controller;

import io.podmuster.gate.GroupKey;
import io.podmuster.kube.Kind;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which groups' last decisions read an owner, and so are due again when it changes. */
final class Dependants {
  record Owner(Kind kind, String namespace, String name) {}

  private final Map<Owner, Set<GroupKey>> byOwner = new ConcurrentHashMap<>();

  void add(Owner owner, GroupKey key) {
    byOwner.compute(
        owner,
        (unused, known) -> {
          Set<GroupKey> keys = known == null ? ConcurrentHashMap.newKeySet(2) : known;
          keys.add(key);
          return keys;
        });
  }

  void remove(Owner owner, GroupKey key) {
    byOwner.computeIfPresent(
        owner,
        (unused, keys) -> {
          keys.remove(key);
          return keys.isEmpty() ? null : keys;
        });
  }

  Set<GroupKey> of(Owner owner) {
    return byOwner.getOrDefault(owner, Set.of());
  }
}
