package io.podmuster.settings;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How Kueue turns requests into quota. The keys are Kueue's own, so its block can be pasted. */
public record KueueResources(
    QuotaCheck quotaCheckStrategy,
    List<String> excludeResourcePrefixes,
    List<Transformation> transformations,
    List<DeviceClassMapping> deviceClassMappings) {
  static final KueueResources DEFAULTS =
      new KueueResources(QuotaCheck.UNKNOWN, List.of(), List.of(), List.of());

  public KueueResources {
    excludeResourcePrefixes = List.copyOf(excludeResourcePrefixes);
    transformations = List.copyOf(transformations);
    deviceClassMappings = List.copyOf(deviceClassMappings);
  }

  /** What Kueue does with a request for a resource that the queue has no quota for. */
  public enum QuotaCheck {
    UNKNOWN,
    BLOCK_UNDECLARED,
    IGNORE_UNDECLARED
  }

  public enum Strategy {
    RETAIN,
    REPLACE
  }

  /** Charges {@code outputs} for each unit of {@code input}. */
  public record Transformation(
      String input, Strategy strategy, String multiplyBy, Map<String, String> outputs) {
    static final Transformation DEFAULTS = new Transformation("", Strategy.RETAIN, "", Map.of());

    public Transformation {
      outputs = Map.copyOf(outputs);
      outputs.forEach(
          (name, factor) -> {
            if (Quantity.parse(factor).isEmpty()) {
              throw new IllegalArgumentException(
                  "outputs[" + name + "] must be a quantity, not \"" + factor + "\"");
            }
          });
    }
  }

  /**
   * Charges the devices of some classes as the resource {@code name}.
   *
   * @param sources if there are any, the charge depends on the devices and is not known
   */
  public record DeviceClassMapping(
      String name, List<String> deviceClassNames, List<JsonNode> sources) {
    static final DeviceClassMapping DEFAULTS = new DeviceClassMapping("", List.of(), List.of());

    public DeviceClassMapping {
      deviceClassNames = List.copyOf(deviceClassNames);
      sources = List.copyOf(sources);
    }
  }

  /** Whether the administrator has stated Kueue's settings. Any one key says that these are all. */
  public boolean areGiven() {
    return !equals(DEFAULTS);
  }

  public boolean excludes(String resource) {
    return Lists.any(excludeResourcePrefixes, resource::startsWith);
  }

  public Optional<DeviceClassMapping> mappingOf(String deviceClass) {
    return deviceClassMappings.stream()
        .filter(mapping -> mapping.deviceClassNames().contains(deviceClass))
        .findFirst();
  }
}
