package io.podmuster.kueue;

import io.podmuster.json.Field;
import io.podmuster.kube.ClusterView;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Meta;
import io.podmuster.kube.Resources;
import java.util.ArrayList;
import java.util.List;

/** A namespace's LimitRanges, summed up. Where they give several defaults, the least counts. */
public final class LimitRanges {
  private final List<Field> ranges;
  private final Resources defaultLimits;
  private final Resources defaultRequests;

  public LimitRanges(ClusterView cluster, String namespace) {
    ranges = cluster.list(Kinds.LIMIT_RANGE, namespace).orElse(List.of());
    Resources limits = Resources.NONE;
    Resources requests = Resources.NONE;
    for (Bounds bounds : bounds("Container")) {
      // The API server completes a stored LimitRange in this way; one from a file may lack it.
      Resources limit = Resources.of(bounds.item().get("default")).orElse(bounds.max());
      limits = limits.min(limit);
      requests =
          requests.min(
              Resources.of(bounds.item().get("defaultRequest")).orElse(limit).orElse(bounds.min()));
    }
    defaultLimits = limits;
    defaultRequests = requests;
  }

  /** One entry of the LimitRange {@code name}. */
  public record Bounds(String name, Field item) {
    public Resources min() {
      return Resources.of(item.get("min"));
    }

    public Resources max() {
      return Resources.of(item.get("max"));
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
}
