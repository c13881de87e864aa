package io.podmuster.offload.pack;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a container's variables into literal values, as a kubelet would. A plugin reads nothing
 * else.
 */
final class ContainerEnvironment {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]{1,1024}+)\\)");

  /** Linux starts no program whose arguments and variables exceed 6 MiB. */
  private static final int MOST_CHARACTERS = 8 << 20;

  /** What a variable costs in the outgoing pod, beside its text. */
  private static final int VARIABLE_BYTES = 256;

  private final Field pod;
  private final ReferencedData referenced;
  private final LongConsumer memory;
  private final Map<String, String> values = new LinkedHashMap<>();
  private long characters;

  /**
   * @param pod the outgoing copy
   */
  ContainerEnvironment(Field pod, ReferencedData referenced, LongConsumer memory) {
    this.pod = pod;
    this.referenced = referenced;
    this.memory = memory;
  }

  /** Rewrites one of the pod's containers. */
  void resolve(ObjectNode container) {
    values.clear();
    Field declared = Field.of(container);
    declared.get("envFrom").items().forEach(this::addAll);
    for (Field variable : declared.get("env").items()) {
      value(variable, declared.get("name").text())
          .ifPresent(value -> put(variable.get("name").text(), value));
    }
    container.remove(List.of("env", "envFrom"));
    values.forEach(
        (name, value) ->
            container.withArrayProperty("env").addObject().put("name", name).put("value", value));
    for (String list : List.of("command", "args")) {
      List<Field> words = declared.get(list).items();
      container.remove(list);
      words.forEach(word -> container.withArrayProperty(list).add(expand(word.text())));
    }
  }

  private void addAll(Field source) {
    boolean secret = source.get("secretRef").isPresent();
    Field reference = source.get(secret ? "secretRef" : "configMapRef");
    referenced
        .all(secret ? Kinds.SECRET : Kinds.CONFIG_MAP, reference.get("name").text(), reference)
        .forEach((key, value) -> put(source.get("prefix").text() + key, text(value)));
  }

  private Optional<String> value(Field variable, String container) {
    Field source = variable.get("valueFrom");
    if (source.isAbsent()) {
      return Optional.of(expand(variable.get("value").text()));
    }
    if (source.get("fieldRef").or(source.get("resourceFieldRef")).isPresent()) {
      return Optional.of(DownwardApi.value(pod, source, container));
    }
    boolean secret = source.get("secretKeyRef").isPresent();
    Field reference = source.get(secret ? "secretKeyRef" : "configMapKeyRef");
    if (reference.isAbsent()) {
      throw new CannotPackException(
          "variable %s has a source that exists only on a node"
              .formatted(variable.get("name").text()));
    }
    return referenced
        .one(
            secret ? Kinds.SECRET : Kinds.CONFIG_MAP,
            reference.get("name").text(),
            reference.get("key").text(),
            reference)
        .map(ContainerEnvironment::text);
  }

  private void put(String name, String value) {
    count(VARIABLE_BYTES + name.length() + (long) value.length());
    values.put(name, value);
  }

  private void count(long size) {
    characters += size;
    if (characters > MOST_CHARACTERS) {
      throw CannotPackException.tooLarge(
          "the variables of pod %s exceed %d MiB".formatted(Meta.name(pod), MOST_CHARACTERS >> 20));
    }
    memory.accept(size);
  }

  /** {@code $$} is a dollar sign, and a reference to an unknown variable stays as it is. */
  private String expand(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              String value =
                  reference.group(1) == null
                      ? "$"
                      : values.getOrDefault(reference.group(1), reference.group());
              // Variables that refer to each other can double in size at every step.
              count(value.length());
              return Matcher.quoteReplacement(value);
            });
  }

  private static String text(byte[] value) {
    return new String(value, StandardCharsets.UTF_8);
  }
}
