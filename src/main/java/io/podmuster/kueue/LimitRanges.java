package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A namespace's LimitRanges, summed up. Where they give several defaults, the least counts. */
public final class LimitRanges {
  private final List<Field> ranges;
  private final Resources defaultLimits;
  private final Resources defaultRequests;
  private final Set<String> disputed = new HashSet<>();

  public LimitRanges(ClusterView cluster, String namespace) {
    ranges = cluster.list(Kinds.LIMIT_RANGE, namespace).orElse(List.of());
    Resources limits = Resources.NONE;
    Resources requests = Resources.NONE;
    for (Bounds bounds : bounds("Container")) {
      noteDisputes(limits, bounds.defaultLimits());
      noteDisputes(requests, bounds.defaultRequests());
      limits = limits.min(bounds.defaultLimits());
      requests = requests.min(bounds.defaultRequests());
    }
    defaultLimits = limits;
    defaultRequests = requests;
  }

  private void noteDisputes(Resources earlier, Resources own) {
    own.amounts()
        .forEach(
            (resource, amount) -> {
              if (earlier.amounts().getOrDefault(resource, amount).compareTo(amount) != 0) {
                disputed.add(resource);
              }
            });
  }

  /** A container's requests once the API server has filled in the defaults. */
  public Resources completedRequests(Field container) {
    return Resources.requestedBy(container.get("resources")).orElse(defaultRequests);
  }

  public Resources completedLimits(Field container) {
    return Resources.of(container.get("resources", "limits")).orElse(defaultLimits);
  }

  public boolean isEmpty() {
    return ranges.isEmpty();
  }

  /** Whether the ranges give a resource different defaults, of which Kubernetes takes any. */
  public boolean disagreeOn(String resource) {
    return disputed.contains(resource);
  }

  /** One entry of the LimitRange {@code name}. */
  public record Bounds(String name, Field item) {
    public Resources min() {
      return Resources.of(item.get("min"));
    }

    public Resources max() {
      return Resources.of(item.get("max"));
    }

    public Resources maxRatio() {
      return Resources.of(item.get("maxLimitRequestRatio"));
    }

    /** The API server completes a stored LimitRange in this way; one from a file may lack it. */
    public Resources defaultLimits() {
      return Resources.of(item.get("default")).orElse(max());
    }

    Resources defaultRequests() {
      return Resources.of(item.get("defaultRequest")).orElse(defaultLimits()).orElse(min());
    }

    /** The names of the resources that it bounds or limits. */
    public Set<String> resources() {
      return defaultLimits().orElse(min()).orElse(maxRatio()).amounts().keySet();
    }
  }

  /** The entries of a type, {@code Container} or {@code Pod}. */
  public List<Bounds> bounds(String type) {
    List<Bounds> all = new ArrayList<>();
    for (Field range : ranges) {
      for (Field item : range.get("spec", "limits").items()) {
        if (item.get("type").is(type)) {
          all.add(new Bounds(Meta.name(range), item));
        }
      }
    }
    return all;
  }

  /** Kueue's releases differ on whether a limit or the default fills a missing request. */
  public Resources requestsOf(Field container) {
    Field resources = container.get("resources");
    return Resources.of(resources.get("requests"))
        .orElse(Resources.of(resources.get("limits")).min(defaultRequests))
        .orElse(defaultLimits);
  }

  /** What a template's pods request once the defaults are filled in. */
  public Resources admitted(Field template) {
    return Resources.ofPod(
        template,
        container -> Resources.requestedBy(container.get("resources")).orElse(defaultRequests));
  }
}
