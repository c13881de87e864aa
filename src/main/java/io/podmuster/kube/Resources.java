package io.podmuster.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;

/** Amounts of compute resources, by name. */
public record Resources(SortedMap<String, BigDecimal> amounts) {
  public static final Resources NONE = new Resources(new TreeMap<>());

  public Resources {
    amounts = Collections.unmodifiableSortedMap(new TreeMap<>(amounts));
  }

  /** Reads a map of quantities, and passes over entries that are none. */
  public static Resources of(Field list) {
    if (list.isAbsent()) {
      return NONE;
    }
    SortedMap<String, BigDecimal> amounts = new TreeMap<>();
    list.entries()
        .forEach(
            (name, value) -> Quantity.of(value).ifPresent(amount -> amounts.put(name, amount)));
    return new Resources(amounts);
  }

  /**
   * What a container or pod-level {@code resources} block requests: a limit stands in for a missing
   * request.
   */
  public static Resources requestedBy(Field resources) {
    return of(resources.get("requests")).orElse(of(resources.get("limits")));
  }

  /**
   * What the scheduler reserves for a pod or template: init containers, sidecars and overhead
   * count.
   */
  public static Resources ofPod(Field pod) {
    return ofPod(pod, container -> requestedBy(container.get("resources")));
  }

  /** The same, for a caller that completes each container's requests in its own way. */
  public static Resources ofPod(Field pod, Function<Field, Resources> requestsOfContainer) {
    Field spec = pod.get("spec");
    Resources running = NONE;
    Resources starting = NONE;
    for (Field init : spec.get("initContainers").items()) {
      Resources withSidecars = running.plus(requestsOfContainer.apply(init));
      if (init.get("restartPolicy").is("Always")) {
        running = withSidecars;
      } else {
        starting = starting.max(withSidecars);
      }
    }
    for (Field container : spec.get("containers").items()) {
      running = running.plus(requestsOfContainer.apply(container));
    }
    Resources containers = running.max(starting);
    Resources podRequests = of(spec.get("resources", "requests")).only(Resources::isPodLevel);
    Resources podLimits = of(spec.get("resources", "limits")).only(Resources::isPodLevel);
    return podRequests.orElse(containers).orElse(podLimits).plus(of(spec.get("overhead")));
  }

  private static boolean isPodLevel(String name) {
    return name.equals("cpu") || name.equals("memory") || name.startsWith("hugepages-");
  }

  public BigDecimal get(String name) {
    return amounts.getOrDefault(name, BigDecimal.ZERO);
  }

  public boolean isEmpty() {
    return amounts.isEmpty();
  }

  public Resources plus(Resources other) {
    return merge(other, BigDecimal::add);
  }

  public Resources max(Resources other) {
    return merge(other, BigDecimal::max);
  }

  public Resources min(Resources other) {
    return merge(other, BigDecimal::min);
  }

  /** These amounts, and the other's where these have no entry. */
  public Resources orElse(Resources other) {
    return merge(other, (mine, theirs) -> mine);
  }

  public Resources times(long count) {
    SortedMap<String, BigDecimal> scaled = new TreeMap<>(amounts);
    scaled.replaceAll((name, amount) -> amount.multiply(BigDecimal.valueOf(count)));
    return new Resources(scaled);
  }

  public Resources only(Predicate<String> wanted) {
    if (isEmpty()) {
      return this;
    }
    SortedMap<String, BigDecimal> kept = new TreeMap<>(amounts);
    return kept.keySet().removeIf(wanted.negate()) ? new Resources(kept) : this;
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    amounts.forEach((name, amount) -> json.put(name, Quantity.format(name, amount)));
    return json;
  }

  private Resources merge(Resources other, BinaryOperator<BigDecimal> both) {
    if (isEmpty() || other.isEmpty()) {
      return isEmpty() ? other : this;
    }
    SortedMap<String, BigDecimal> merged = new TreeMap<>(amounts);
    other.amounts.forEach((name, amount) -> merged.merge(name, amount, both));
    return new Resources(merged);
  }
}
