package io.podmuster.settings;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.podmuster.json.Json;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the settings: defaults, then the file, then {@code PODMUSTER_CONFIG_*} variables. A
 * variable spells a key's path with underscores, and its value is YAML. Every method throws {@link
 * SettingsException} on bad input.
 */
public final class SettingsLoader {
  private static final String PREFIX = "PODMUSTER_CONFIG_";

  private SettingsLoader() {}

  public static Settings load(@Nullable Path file, Map<String, String> environment) {
    if (file == null) {
      return parse("", environment);
    }
    try {
      return parse(Files.readString(file), environment);
    } catch (IOException e) {
      throw new SettingsException(
          "cannot read settings file " + file + " (" + e.getClass().getSimpleName() + ")");
    }
  }

  public static Settings parse(String yaml) {
    return parse(yaml, Map.of());
  }

  public static Settings parse(String yaml, Map<String, String> environment) {
    JsonNode tree = yaml.isBlank() ? MissingNode.getInstance() : read(yaml, "settings");
    for (Map.Entry<String, String> variable : new TreeMap<>(environment).entrySet()) {
      String name = variable.getKey();
      if (name.startsWith(PREFIX)) {
        tree =
            overlay(
                tree,
                Settings.class,
                name.substring(PREFIX.length()),
                name,
                read(variable.getValue(), name));
      }
    }
    // Settings for LWS's controller are of use only to someone who stands in for its webhooks.
    if (tree.path("lws") instanceof ObjectNode lws && !lws.isEmpty() && !lws.has("standIn")) {
      lws.put("standIn", true);
    }
    return SettingsBinder.bind(tree);
  }

  private static JsonNode overlay(
      JsonNode tree, Type type, String path, String variable, JsonNode value) {
    if (path.isEmpty()) {
      return value;
    }
    ObjectNode parent = tree instanceof ObjectNode object ? object : Json.object();
    if (type instanceof ParameterizedType generic && generic.getRawType() == Map.class) {
      Type entry = generic.getActualTypeArguments()[1];
      int end =
          entry instanceof Class<?> plain && plain.isRecord() && path.contains("_")
              ? path.indexOf('_')
              : path.length();
      String key = path.substring(0, end).toLowerCase(Locale.ROOT).replace('_', '-');
      // A rule id is family.what-is-wrong, and a variable's name can hold no dot.
      key = entry == Severity.class ? key.replaceFirst("-", ".") : key;
      return parent.set(key, overlay(parent.path(key), entry, rest(path, end), variable, value));
    }
    if (type instanceof Class<?> section && section.isRecord()) {
      // The longest name first, or "gang" would claim the variables of "gangFlags".
      List<RecordComponent> components =
          Stream.of(section.getRecordComponents())
              .sorted(Comparator.comparing(each -> -each.getName().length()))
              .toList();
      for (RecordComponent component : components) {
        String key = component.getName();
        String snake = key.replaceAll("([A-Z])", "_$1").toUpperCase(Locale.ROOT);
        for (String spelling : List.of(snake, key.toUpperCase(Locale.ROOT))) {
          if ((path + "_").startsWith(spelling + "_")) {
            return parent.set(
                key,
                overlay(
                    parent.path(key),
                    component.getGenericType(),
                    rest(path, spelling.length()),
                    variable,
                    value));
          }
        }
      }
    }
    throw new SettingsException(variable + ": unknown setting");
  }

  private static String rest(String path, int end) {
    return path.substring(Math.min(end + 1, path.length()));
  }

  private static JsonNode read(String yaml, String what) {
    try {
      // Exact decimals keep the version 2.10 from reading as 2.1.
      return YAMLMapper.builder()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build()
          .readTree(yaml);
    } catch (JsonProcessingException e) {
      throw new SettingsException(
          what + ": not valid YAML: " + e.getOriginalMessage().replaceAll("\\s+", " ").strip());
    }
  }
}
