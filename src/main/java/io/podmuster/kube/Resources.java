package io.podmuster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Field;
import io.podmuster.json.Json;
import io.podmuster.json.Work;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Amounts of compute resources, by name. */
public final class Resources {
  public static final Resources NONE = new Resources(new TreeMap<>());

  /** Putting an amount into a sorted map. */
  private static final int STEPS_PER_AMOUNT = 8;

  /** Never changed, and shared with nobody. */
  private final SortedMap<String, BigDecimal> amounts;

  private Resources(SortedMap<String, BigDecimal> amounts) {
    this.amounts = amounts;
  }

  public static Resources copyOf(Map<String, BigDecimal> amounts) {
    Work.spend((long) STEPS_PER_AMOUNT * amounts.size());
    return new Resources(new TreeMap<>(amounts));
  }

  public static Resources of(String name, long amount) {
    return copyOf(Map.of(name, BigDecimal.valueOf(amount)));
  }

  /** Reads a map of quantities, and passes over entries that are none. */
  public static Resources of(Field list) {
    if (list.isAbsent()) {
      return NONE;
    }
    Work.spend((long) STEPS_PER_AMOUNT * list.node().size());
    TreeMap<String, BigDecimal> amounts = new TreeMap<>();
    for (Map.Entry<String, JsonNode> entry : list.node().properties()) {
      Quantity.of(list.key(entry.getKey()))
          .ifPresent(amount -> amounts.put(entry.getKey(), amount));
    }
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
    // Summed in place: a copy for each container would be quadratic.
    TreeMap<String, BigDecimal> running = new TreeMap<>();
    TreeMap<String, BigDecimal> starting = new TreeMap<>();
    for (Field init : spec.get("initContainers").items()) {
      Resources own = requestsOfContainer.apply(init);
      if (init.get("restartPolicy").is("Always")) {
        own.mergeInto(running, BigDecimal::add);
      } else {
        own.map((name, amount) -> amount.add(running.getOrDefault(name, BigDecimal.ZERO)))
            .mergeInto(starting, BigDecimal::max);
      }
    }
    for (Field container : spec.get("containers").items()) {
      requestsOfContainer.apply(container).mergeInto(running, BigDecimal::add);
    }
    Resources containers = new Resources(running).max(new Resources(starting));
    Resources podRequests = of(spec.get("resources", "requests")).only(Resources::isPodLevel);
    Resources podLimits = of(spec.get("resources", "limits")).only(Resources::isPodLevel);
    return podRequests.orElse(containers).orElse(podLimits).plus(of(spec.get("overhead")));
  }

  private static boolean isPodLevel(String name) {
    return name.equals("cpu") || name.equals("memory") || name.startsWith("hugepages-");
  }

  public SortedMap<String, BigDecimal> amounts() {
    return Collections.unmodifiableSortedMap(amounts);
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

  /** What both ask for: a resource that one of them lacks counts as zero. */
  public Resources common(Resources other) {
    return min(other).only(name -> get(name).signum() > 0 && other.get(name).signum() > 0);
  }

  /** These amounts, and the other's where these have no entry. */
  public Resources orElse(Resources other) {
    return merge(other, (mine, theirs) -> mine);
  }

  public Resources times(long count) {
    return count == 1 ? this : map((name, amount) -> amount.multiply(BigDecimal.valueOf(count)));
  }

  public Resources map(BiFunction<String, BigDecimal, BigDecimal> change) {
    Work.spend((long) STEPS_PER_AMOUNT * amounts.size());
    TreeMap<String, BigDecimal> changed = new TreeMap<>(amounts);
    changed.replaceAll(change);
    return new Resources(changed);
  }

  public Resources only(Predicate<String> wanted) {
    Work.spend((long) STEPS_PER_AMOUNT * amounts.size());
    TreeMap<String, BigDecimal> kept = null;
    for (String name : amounts.keySet()) {
      if (!wanted.test(name)) {
        kept = kept == null ? new TreeMap<>(amounts) : kept;
        kept.remove(name);
      }
    }
    return kept == null ? this : new Resources(kept);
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
    Work.spend(2L * amounts.size());
    TreeMap<String, BigDecimal> merged = new TreeMap<>(amounts);
    other.mergeInto(merged, both);
    return new Resources(merged);
  }

  private void mergeInto(Map<String, BigDecimal> target, BinaryOperator<BigDecimal> both) {
    Work.spend((long) STEPS_PER_AMOUNT * amounts.size());
    amounts.forEach((name, amount) -> target.merge(name, amount, both));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Resources that && amounts.equals(that.amounts);
  }

  @Override
  public int hashCode() {
    return amounts.hashCode();
  }

  @Override
  public String toString() {
    return amounts.toString();
  }
}
