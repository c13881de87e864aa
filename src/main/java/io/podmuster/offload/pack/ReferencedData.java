package io.podmuster.offload.pack;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kind;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Names;
import io.podmuster.kube.Pods;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/**
 * The ConfigMaps and Secrets of one call. Of each it keeps only the keys that a pod takes, and a
 * value is read once, so every member gets the same copy.
 */
final class ReferencedData {
  /** The call is built in memory, and every member carries its own copy of what it mounts. */
  private static final int MOST_BYTES = 32 << 20;

  /** What a key costs in a map, so that a million empty ones count too. */
  private static final int ENTRY_BYTES = 128;

  /** Two for each pod of the largest group. Each is a call to the API server. */
  private static final int MOST_READS = 8192;

  private record Key(Kind kind, String name) {}

  /** What is known of one object. */
  private static final class Stock {
    final Map<String, byte[]> values = new TreeMap<>();
    final Set<String> sought = new HashSet<>();
    boolean isWhole;
    boolean isAbsent;
  }

  private final PodSources sources;
  private final LongConsumer memory;
  private final Map<Key, Stock> stocks = new HashMap<>();
  private final Map<Key, Set<String>> expected = new HashMap<>();
  private long kept;
  private long packed;
  private int reads;

  ReferencedData(PodSources sources, LongConsumer memory) {
    this.sources = sources;
    this.memory = memory;
  }

  /** Notes the single keys that a pod takes, so that one read of an object serves them all. */
  void expect(Field pod) {
    expected.clear();
    for (Field container : Pods.containers(pod)) {
      for (Field variable : container.get("env").items()) {
        Field configMap = variable.get("valueFrom", "configMapKeyRef");
        Field secret = variable.get("valueFrom", "secretKeyRef");
        expect(Kinds.CONFIG_MAP, configMap, List.of(configMap));
        expect(Kinds.SECRET, secret, List.of(secret));
      }
    }
    for (Field volume : pod.get("spec", "volumes").items()) {
      expectItems(volume);
      volume.get("projected", "sources").items().forEach(this::expectItems);
    }
  }

  private void expectItems(Field source) {
    expect(Kinds.CONFIG_MAP, source.get("configMap"), source.get("configMap", "items").items());
    expect(Kinds.SECRET, source.get("secret"), source.get("secret", "items").items());
  }

  private void expect(Kind kind, Field reference, List<Field> items) {
    if (reference.isPresent()) {
      Key object = new Key(kind, reference.get("secretName").or(reference.get("name")).text());
      Set<String> keys = expected.computeIfAbsent(object, unused -> new HashSet<>());
      items.forEach(item -> keys.add(item.get("key").text()));
    }
  }

  /** The keys of the object that {@code reference} names; none if it is optional and absent. */
  Map<String, byte[]> all(Kind kind, String name, Field reference) {
    Key object = new Key(kind, name);
    Stock stock = stocks.computeIfAbsent(object, unused -> new Stock());
    if (!stock.isWhole) {
      load(object, stock, key -> true);
      stock.isWhole = true;
    }
    requireObject(object, stock, reference);
    stock.values.forEach((key, value) -> count(key, value.length));
    return stock.values;
  }

  Optional<byte[]> one(Kind kind, String name, String key, Field reference) {
    Key object = new Key(kind, name);
    Stock stock = stocks.computeIfAbsent(object, unused -> new Stock());
    if (!stock.isWhole && stock.sought.add(key)) {
      stock.sought.addAll(expected.getOrDefault(object, Set.of()));
      load(object, stock, stock.sought::contains);
    }
    requireObject(object, stock, reference);
    byte[] value = stock.values.get(key);
    if (value == null && !reference.get("optional").isTrue()) {
      throw new CannotPackException("%s \"%s\" has no key \"%s\"".formatted(kind, name, key));
    }
    count(key, value == null ? 0 : value.length);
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

  byte[] token(Field pod, String audience, Duration lifetime) {
    countRead();
    return made(sources.token(pod, audience, lifetime));
  }

  /** A file that comes from no ConfigMap or Secret. */
  byte[] made(String content) {
    count("", content.length());
    memory.accept(content.length());
    return content.getBytes(StandardCharsets.UTF_8);
  }

  /** For a further mount of an object that has been read, which may be the first to require it. */
  void require(Kind kind, String name, Field reference) {
    Key object = new Key(kind, name);
    requireObject(object, Objects.requireNonNull(stocks.get(object)), reference);
  }

  private static void requireObject(Key object, Stock stock, Field reference) {
    if (stock.isAbsent && !reference.get("optional").isTrue()) {
      throw new CannotPackException(
          "%s \"%s\" does not exist".formatted(object.kind(), object.name()));
    }
  }

  private void load(Key object, Stock stock, Predicate<String> wanted) {
    countRead();
    // Kubernetes does not check a volume's object name, and "../" in it would leave the namespace.
    Field found =
        Names.isDnsSubdomain(object.name())
            ? sources.read(object.kind(), object.name()).orElse(Field.ABSENT)
            : Field.ABSENT;
    stock.isAbsent = found.isAbsent();
    for (String map : List.of("data", "binaryData")) {
      boolean isEncoded = object.kind().equals(Kinds.SECRET) || map.equals("binaryData");
      for (Map.Entry<String, JsonNode> entry : found.get(map).node().properties()) {
        if (wanted.test(entry.getKey()) && !stock.values.containsKey(entry.getKey())) {
          String text = entry.getValue().asText("");
          keep(
              stock,
              entry.getKey(),
              isEncoded ? Base64.getDecoder().decode(text) : text.getBytes(StandardCharsets.UTF_8));
        }
      }
    }
  }

  private void keep(Stock stock, String key, byte[] value) {
    long size = ENTRY_BYTES + key.length() + (long) value.length;
    kept += size;
    requireRoom(kept);
    memory.accept(size);
    stock.values.put(key, value);
  }

  private void count(String key, long bytes) {
    packed += ENTRY_BYTES + key.length() + bytes;
    requireRoom(packed);
  }

  private static void requireRoom(long bytes) {
    if (bytes > MOST_BYTES) {
      throw CannotPackException.tooLarge(
          "the files and variables of all members exceed %d MiB".formatted(MOST_BYTES >> 20));
    }
  }

  private void countRead() {
    if (++reads > MOST_READS) {
      throw CannotPackException.tooLarge(
          "its members need more than %d reads of ConfigMaps, Secrets and tokens"
              .formatted(MOST_READS));
    }
  }
}
