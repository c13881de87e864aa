package io.podmuster.offload.pack;

import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Names;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The ConfigMaps and Secrets of one call. Each is read once, so every member gets the same copy.
 */
final class Supplies {
  /** The call is built in memory, and every member carries its own copy of what it mounts. */
  static final int MOST_BYTES = 32 << 20;

  private record Key(Kind kind, String name) {}

  private final Sources sources;
  private final Map<Key, Optional<Map<String, byte[]>>> read = new HashMap<>();
  private long packed;

  Supplies(Sources sources) {
    this.sources = sources;
  }

  /** The keys of the object that {@code reference} names; none if it is optional and absent. */
  Map<String, byte[]> all(Kind kind, String name, Field reference) {
    Optional<Map<String, byte[]>> data = read.computeIfAbsent(new Key(kind, name), this::load);
    if (data.isEmpty() && !reference.get("optional").isTrue()) {
      throw new CannotPackException("%s \"%s\" does not exist".formatted(kind, name));
    }
    return data.orElse(Map.of());
  }

  Optional<byte[]> one(Kind kind, String name, String key, Field reference) {
    byte[] value = all(kind, name, reference).get(key);
    if (value == null && !reference.get("optional").isTrue()) {
      throw new CannotPackException("%s \"%s\" has no key \"%s\"".formatted(kind, name, key));
    }
    return Optional.ofNullable(value);
  }

  /**
   * The files of a volume or projection by path. With {@code items}, no other key leaves the
   * cluster.
   */
  Map<String, byte[]> files(Kind kind, String name, Field source) {
    if (source.get("items").items().isEmpty()) {
      return all(kind, name, source);
    }
    Map<String, byte[]> files = new TreeMap<>();
    for (Field item : source.get("items").items()) {
      one(kind, name, item.get("key").text(), source)
          .ifPresent(value -> files.put(item.get("path").text(), value));
    }
    return files;
  }

  void count(long bytes) {
    packed += bytes;
    if (packed > MOST_BYTES) {
      throw new CannotPackException(
          "the files and variables of all members exceed %d MiB".formatted(MOST_BYTES >> 20));
    }
  }

  private Optional<Map<String, byte[]>> load(Key key) {
    // Kubernetes does not check a volume's object name, and "../" in it would leave the namespace.
    if (!Names.isDnsSubdomain(key.name())) {
      return Optional.empty();
    }
    return sources
        .read(key.kind(), key.name())
        .map(
            object -> {
              Map<String, byte[]> data = new TreeMap<>();
              boolean encoded = key.kind().equals(Kinds.SECRET);
              object
                  .get("data")
                  .entries()
                  .forEach(
                      (name, value) ->
                          data.put(
                              name,
                              encoded
                                  ? Base64.getDecoder().decode(value.text())
                                  : value.text().getBytes(StandardCharsets.UTF_8)));
              object
                  .get("binaryData")
                  .entries()
                  .forEach(
                      (name, value) -> data.put(name, Base64.getDecoder().decode(value.text())));
              return data;
            });
  }
}
