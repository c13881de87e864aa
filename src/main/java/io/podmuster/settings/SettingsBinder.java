package io.podmuster.settings;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Lays a tree over a settings record. A missing key keeps its default, which for a record inside a
 * list or map comes from that record's {@code DEFAULTS}. A record refuses a value by throwing
 * IllegalArgumentException from its constructor.
 */
final class SettingsBinder {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9})(ms|s|m|h|d)");

  private SettingsBinder() {}

  static Settings bind(JsonNode tree) {
    return (Settings) bind(Field.of(tree), Settings.class, Settings.DEFAULTS);
  }

  private static Object bind(Field field, Type type, @Nullable Object base) {
    if (field.isAbsent() && base != null) {
      return base;
    }
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return generic.getRawType() == Map.class
          ? map(field, arguments[1], base)
          : list(field, arguments[0]);
    }
    Class<?> plain = (Class<?>) type;
    if (plain.isRecord()) {
      return section(field, plain, base);
    }
    return plain.isEnum() ? choice(field, plain) : scalar(field, plain);
  }

  private static Object section(Field field, Class<?> type, @Nullable Object base) {
    require(field.node().isObject(), field, "a map");
    RecordComponent[] components = type.getRecordComponents();
    List<String> keys = Arrays.stream(components).map(RecordComponent::getName).toList();
    for (String key : field.entries().keySet()) {
      if (!keys.contains(key)) {
        throw new SettingsException(
            field.get(key).path()
                + ": unknown setting; the keys here are "
                + String.join(", ", keys));
      }
    }
    try {
      Object defaults = base == null ? type.getDeclaredField("DEFAULTS").get(null) : base;
      Object[] values = new Object[components.length];
      for (int i = 0; i < values.length; i++) {
        RecordComponent component = components[i];
        values[i] =
            bind(
                field.get(component.getName()),
                component.getGenericType(),
                component.getAccessor().invoke(defaults));
      }
      return type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new))
          .newInstance(values);
    } catch (InvocationTargetException e) {
      throw new SettingsException(field.path() + ": " + e.getTargetException().getMessage());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(type + " is no settings record", e);
    }
  }

  private static Object map(Field field, Type valueType, @Nullable Object base) {
    require(field.node().isObject(), field, "a map");
    Map<Object, Object> map =
        base == null ? new LinkedHashMap<>() : new LinkedHashMap<>((Map<?, ?>) base);
    field.entries().forEach((key, value) -> map.put(key, bind(value, valueType, null)));
    return map;
  }

  private static Object list(Field field, Type itemType) {
    require(field.node().isArray(), field, "a list");
    return field.items().stream().map(item -> bind(item, itemType, null)).toList();
  }

  private static Object choice(Field field, Class<?> type) {
    // YAML 1.1 tools, Helm among them, turn a bare "off" into false.
    String text = field.node().isBoolean() && !field.isTrue() ? "off" : field.text();
    List<String> names = new ArrayList<>();
    for (Object constant : type.getEnumConstants()) {
      String name = ((Enum<?>) constant).name();
      if (name.replace("_", "").equalsIgnoreCase(text)) {
        return constant;
      }
      names.add(name.toLowerCase(Locale.ROOT).replace("_", ""));
    }
    throw wrong(field, "one of " + String.join(", ", names));
  }

  private static Object scalar(Field field, Class<?> type) {
    JsonNode node = field.node();
    if (type == JsonNode.class) {
      return node;
    }
    if (type == boolean.class) {
      require(node.isBoolean(), field, "true or false");
      return node.booleanValue();
    }
    if (type == int.class) {
      require(node.isInt(), field, "a whole number");
      return node.intValue();
    }
    if (type == Duration.class) {
      return duration(field);
    }
    require(node.isTextual() || node.isNumber(), field, "a string");
    return node.asText();
  }

  private static Duration duration(Field field) {
    Matcher form = DURATION.matcher(field.text());
    require(form.matches(), field, "a duration such as 500ms, 30s, 5m, 12h or 90d");
    long amount = Long.parseLong(form.group(1));
    return switch (form.group(2)) {
      case "ms" -> Duration.ofMillis(amount);
      case "s" -> Duration.ofSeconds(amount);
      case "m" -> Duration.ofMinutes(amount);
      case "h" -> Duration.ofHours(amount);
      default -> Duration.ofDays(amount);
    };
  }

  private static void require(boolean holds, Field field, String expected) {
    if (!holds) {
      throw wrong(field, expected);
    }
  }

  private static SettingsException wrong(Field field, String expected) {
    String key = field.path().toString();
    return new SettingsException(
        (key.isEmpty() ? "the file" : key) + ": must be " + expected + ", not " + field.node());
  }
}
