package io.podmuster.fit;

import java.util.AbstractMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The variable {@code device} for one evaluation. It notes what the expression reads, since the
 * result holds for every device that agrees in those values.
 */
final class DeviceVariable {
  private final DeviceColumns columns;
  private final int device;
  private final boolean hasEveryDomain;
  private final Set<Column<Object>> read = new HashSet<>();
  private String missing = "";
  private boolean unreadable;

  /**
   * @param hasEveryDomain whether a domain that the device lacks gives an empty map, or an error
   */
  DeviceVariable(DeviceColumns columns, int device, boolean hasEveryDomain) {
    this.hasEveryDomain = hasEveryDomain;
    this.columns = columns;
    this.device = device;
  }

  Map<String, Object> value() {
    return new LazyMap(
        Set.of("driver", "allowMultipleAllocations", "attributes", "capacity"),
        name ->
            switch (name) {
              case "driver" -> read(columns.drivers());
              case "allowMultipleAllocations" -> read(columns.allowsMultiple());
              case "attributes" -> domains(columns.attributes());
              case "capacity" -> domains(columns.capacity());
              default -> null;
            });
  }

  Set<Column<Object>> columnsRead() {
    return read;
  }

  /**
   * The last attribute or capacity that was asked for and that the device lacks; empty if there is
   * none.
   */
  String missing() {
    return missing;
  }

  boolean metUnreadable() {
    return unreadable;
  }

  private @Nullable Object read(Column<Object> column) {
    read.add(column);
    Object value = column.valueOf(device);
    unreadable |= value instanceof DeviceValues.Unreadable;
    return value;
  }

  private Map<String, Object> domains(Map<String, Map<String, Column<Object>>> table) {
    return new LazyMap(
        table.keySet(),
        domain -> {
          Map<String, Column<Object>> byName = table.getOrDefault(domain, Map.of());
          return hasEveryDomain || has(byName) ? names(domain, byName) : null;
        });
  }

  private boolean has(Map<String, Column<Object>> domain) {
    return domain.values().stream().anyMatch(column -> read(column) != null);
  }

  private Map<String, Object> names(String domain, Map<String, Column<Object>> byName) {
    return new LazyMap(
        byName.keySet(),
        name -> {
          Column<Object> column = byName.get(name);
          Object value = column == null ? null : read(column);
          if (value == null) {
            missing = domain + "/" + name;
          }
          return value;
        });
  }

  private static final class LazyMap extends AbstractMap<String, Object> {
    private final Set<String> possibleKeys;
    private final Function<String, @Nullable Object> values;

    LazyMap(Set<String> possibleKeys, Function<String, @Nullable Object> values) {
      this.possibleKeys = possibleKeys;
      this.values = values;
    }

    @Override
    public @Nullable Object get(@Nullable Object key) {
      return key instanceof String name ? values.apply(name) : null;
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
      return get(key) != null;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      Map<String, Object> all = new HashMap<>();
      possibleKeys.stream().filter(this::containsKey).forEach(key -> all.put(key, get(key)));
      return all.entrySet();
    }
  }
}
