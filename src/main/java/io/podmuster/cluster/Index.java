package io.podmuster.cluster;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * An informer's objects by some key. An object never vanishes from its key while it is being
 * updated.
 */
public final class Index {
  private final Function<Field, String> key;
  private final Map<String, Map<String, Field>> byKey = new ConcurrentHashMap<>();

  Index(Function<Field, String> key) {
    this.key = key;
  }

  /** A live view, which costs nothing to get and may change while it is read. */
  public Collection<Field> get(String value) {
    return Collections.unmodifiableCollection(byKey.getOrDefault(value, Map.of()).values());
  }

  public Set<String> keys() {
    return Collections.unmodifiableSet(byKey.keySet());
  }

  void removeAll(Set<Field> objects) {
    byKey.values().forEach(each -> each.values().removeIf(objects::contains));
    byKey.values().removeIf(Map::isEmpty);
  }

  void replace(Field before, Field after) {
    String oldKey = before.isPresent() ? key.apply(before) : "";
    String newKey = after.isPresent() ? key.apply(after) : "";
    if (!newKey.isEmpty()) {
      byKey
          .computeIfAbsent(newKey, unused -> new ConcurrentHashMap<>())
          .put(Meta.uid(after), after);
    }
    if (!oldKey.isEmpty() && !oldKey.equals(newKey)) {
      byKey.computeIfPresent(
          oldKey,
          (unused, objects) -> {
            objects.remove(Meta.uid(before));
            return objects.isEmpty() ? null : objects;
          });
    }
  }
}
